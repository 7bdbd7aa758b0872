"""Which range a report's suspects come from, and when it has none."""
import gzip
import hashlib
import json
from datetime import datetime, timedelta, timezone

from crashes import LINKING, LOOPS, crash
from harness import SHARED, needs_corpus

START = datetime(2024, 5, 1, tzinfo=timezone.utc)
CAUSE = {"files": ["src/opto/loopopts.cpp"], "functions": ["split_thru_phi"], "author": "dev-7"}


def sha(number, project="acme/vm"):
    return hashlib.sha1(f"{project}{number}".encode()).hexdigest()


def at(minute):
    return (START + timedelta(minutes=minute)).isoformat()


def change(number, project="acme/vm", **fields):
    return {"kind": "change", "id": f"{project}#{number}", "project": project,
            "title": f"Tidy module {number}", "author": f"dev-{number % 3}",
            "created_at": at(number), "commit": sha(number, project),
            "parent": sha(number - 1, project), "files": [f"src/module{number}.cpp"],
            "functions": [f"step_{number}"], **fields}


def changes(first, last, special, project="acme/vm"):
    return [change(n, project, **special.get(n, {})) for n in range(first, last + 1)]


def run(number, body=None, **fields):
    """A run on the change with that number, which failed if it has a body."""
    return {"kind": "build", "id": f"run-{number}", "project": "acme/vm", "job": "linux",
            "branch": "main", "commit": sha(number), "created_at": at(number + 0.5),
            **({"body": body} if body else {"result": "passed"}), **fields}


def issue(minute, body, **fields):
    return {"id": "acme/vm#900", "project": "acme/vm", "title": "Crash in the compiler",
            "body": body, "created_at": at(minute), **fields}


def replay(bot, history):
    history = sorted(history, key=lambda report: report["created_at"])
    return {triage["id"]: triage for triage in bot.json_lines("replay", bot.write_history(history))}


def shown(triage):
    return [suspect["id"] for suspect in triage["suspects"] if suspect["shown"]]


def test_a_new_failure_is_laid_to_a_change_since_the_last_pass(bot):
    history = changes(1, 40, {5: CAUSE, 17: CAUSE, 35: CAUSE}) + [
        run(10), run(30, crash(LOOPS)), run(40, crash(LOOPS, seed=1))]
    triages = replay(bot, history)
    first = triages["run-30"]
    assert shown(first) == ["acme/vm#17"]
    assert first["suspects"][0]["reasons"] == ["changed `split_thru_phi`, the crash site",
                                               "is one of 20 changes in the range"]
    assert first["assignees"][0]["name"] == "dev-7" and first["assignees"][0]["shown"]
    assert first["assignees"][0]["reasons"][0] == "wrote the suspect change acme/vm#17"
    assert "acme/vm#35" not in [suspect["id"] for suspect in triages["run-40"]["suspects"]]


def test_a_known_failure_and_an_unrelated_one_have_none(bot):
    history = changes(1, 30, {17: CAUSE}) + [run(10), run(30, crash(LOOPS))]
    assert replay(bot, history + [issue(2, crash(LOOPS))])["run-30"]["suspects"] == []
    assert shown(replay(bot, history[:-1] + [run(30, crash(LINKING))])["run-30"]) == []


def test_ranges_in_a_reports_text(bot):
    history = changes(1, 20, {}) + changes(1, 20, {12: CAUSE}, "acme/omr")
    good, bad = sha(5, "acme/omr"), sha(20, "acme/omr")
    own = f"{sha(5)[:7]}...{sha(20)[:7]}"
    for text, expected in [
        (f"Changes from last build {own}\r\n{good[:9]}..{bad[:9]}.", ["acme/omr#12"]),
        (f"[omr](https://example.org/acme/omr/compare/{good}...{bad})", ["acme/omr#12"]),
        (own, []),
        (f"   {good[:7]}..{bad[:7]}  main -> origin/main", []),
        (f"{bad}..{good}", []),
        (f"{good}..{'0' * 40}", []),
        (f"{sha(5)}..{bad}", []),
    ]:
        triage = replay(bot, history + [issue(30, f"{crash(LOOPS)}\n{text}\n")])["acme/vm#900"]
        assert shown(triage) == expected, text


def test_a_projects_own_copy_of_a_commit_is_named(bot):
    own = changes(1, 20, {12: CAUSE})
    fork = [{**one, "id": f"fork/{one['id']}", "project": "fork"} for one in own]
    failed = run(20, crash(LOOPS), commit_range=f"{sha(0)}..{sha(20)}")
    for history in (own + fork, fork + own):
        assert shown(replay(bot, history + [failed])["run-20"]) == ["acme/vm#12"]


def test_odd_ranges(bot):
    sweep = {"files": CAUSE["files"] + [f"src/{n}.cpp" for n in range(3000)],
             "functions": CAUSE["functions"]}
    undone = {**CAUSE, "body": f"This reverts commit {sha(12)}."}
    side = change(12, **CAUSE) | {"id": "side", "commit": "5" * 40}
    old_line = change(4) | {"id": "rewritten", "commit": "6" * 40}
    for name, history, good, expected in [
        ("long", changes(1, 5020, {12: CAUSE}), sha(0), ["acme/vm#12"]),
        ("sweep", changes(1, 20, {12: CAUSE, 15: sweep}), sha(0), ["acme/vm#12"]),
        ("sweep alone", changes(1, 20, {15: sweep}), sha(0), []),
        ("revert", changes(1, 20, {12: CAUSE, 15: undone}), sha(0), []),
        ("two alike", changes(1, 20, {12: CAUSE, 15: CAUSE}), sha(0), ["acme/vm#12", "acme/vm#15"]),
        ("merge", [side] + changes(1, 20, {13: {"files": [], "functions": []}}), sha(3), ["side"]),
        ("gap", changes(1, 20, {2: CAUSE, 12: CAUSE, 15: {"parent": "7" * 40}}), sha(3),
         ["acme/vm#12"]),
        ("rewritten", [old_line] + changes(1, 20, {12: CAUSE}), "6" * 40, []),
        ("cycle", changes(1, 20, {12: CAUSE, 9: {"parent": sha(20)}}), sha(3), []),
    ]:
        last = int(history[-1]["id"].partition("#")[2])
        failed = run(last, crash(LOOPS), commit_range=f"{good}..{sha(last)}")
        assert sorted(shown(replay(bot, history + [failed])[failed["id"]])) == expected, name


@needs_corpus
def test_real_crashes_find_their_commits(bot):
    path = SHARED / "corpus/ci/suspects.jsonl.gz"
    triages = {triage["id"]: triage for triage in bot.json_lines("replay", path)}
    builds = [row for row in map(json.loads, gzip.open(path)) if "expect" in row]
    right = [suspect["id"] in build["expect"]["culprits"]
             for build in builds for suspect in triages[build["id"]]["suspects"][:1]]
    assert sum(right) / len(builds) >= 0.78
