"""`digest`, and the passed runs that it rests on."""
import json
import time

import pytest

from crash_history import issue
from github_fixture import timestamp
from runs_fixture import FULL_DISK, ci, feed_folder, sha  # noqa: F401

HOUR = 3600
NEW = ["Alder", "Birch", "Cedar", "Damson", "Elder", "Fir", "Gorse"]
KNOWN = ["Hazel", "Ivy", "Juniper"]
FAULTS = [FULL_DISK, "fatal: unable to access 'https://git.example/vm/': Could not resolve host: "
          "git.example"]


def history_of(runs):
    return [{key: value for key, value in event.items() if key != "event"} for event in runs.events]


def digest(bot, *options):
    (result,) = bot.json_lines("digest", "--json", *options)
    return result


def groups(result):
    return [(entry["group"], len(entry["builds"])) for entry in result["failures"]]


def test_a_night_of_thirty_red_builds_has_seven_new_entries(bot, ci):  # noqa: F811
    ci.run("Earlier", age=30 * HOUR)
    night = NEW + NEW[:4] + KNOWN * 4 + (FAULTS * 4)[:7]
    for number, failure in enumerate(night):
        ci.run(job=f"job-{number}", age=26 * HOUR - number, commit="evening")
    for number, failure in enumerate(night):
        ci.run(failure, job=f"job-{number}", age=8 * HOUR - number, commit="night")
    issues = [issue(number, name) for number, name in enumerate(KNOWN, 1)]
    bot.run("import", bot.write_history(issues + history_of(ci)))

    result = digest(bot)
    assert result["builds"] == 30 and not result["unexplained"]
    assert groups(result) == [*[("new", 2)] * 4, *[("new", 1)] * 3, *[("known", 4)] * 3,
                              ("infrastructure", 4), ("infrastructure", 3)]
    assert {"id", "class", "state", "generic", "flaky", "issue", "occurrences", "summary", "builds",
            "suspects"} <= result["failures"][0].keys()
    assert [entry["issue"] for entry in result["failures"][7:10]] == [each["id"] for each in issues]

    text = bot.run("digest").stdout
    assert text.startswith("30 red builds since ") and "\nNew (7)\n" in text
    assert all(f"SIGSEGV in {name}Table" in text for name in NEW) and len(text.splitlines()) < 30
    assert f"began in {sha('evening')[:7]}..{sha('night')[:7]}" in text
    assert "; [acme/vm#1](https://forge.example/acme/vm/issues/1)" in bot.run(
        "digest", "--markdown").stdout
    assert digest(bot, "--since", "2d")["builds"] == 31
    assert digest(bot, "--since", timestamp(time.time() - HOUR))["failures"] == []
    assert bot.run("digest", "--project", "acme/other").stdout.startswith("No red builds")


def test_the_other_groups_suspects_and_private_builds(bot, ci):  # noqa: F811
    fixed = issue(1, "Alder", closed_at=timestamp(time.time() - 50 * HOUR), resolution="fixed")
    changes = [{"kind": "change", "id": f"acme/vm#{number}", "project": "acme/vm", "title": title,
                "commit": sha(number), "parent": sha(number - 1), "functions": [function],
                "files": [file], "created_at": timestamp(time.time() - 6 * HOUR + number)}
               for number, title, function, file in [
                   (11, "Speed up lookups", "BirchTable::find_birch", "src/birchTable.cpp"),
                   (12, "Mend a typo", "usage", "src/main.cpp")]]
    ci.run(commit=10, age=7 * HOUR)
    ci.run("Birch", commit=12, age=5 * HOUR)
    ci.run("Alder", job="mac", age=4 * HOUR)
    ci.run("Cedar", pull_request="acme/vm#5", age=3 * HOUR)
    silent = ci.run(result="failed", job="\x1b[2Jdocs", age=2 * HOUR)
    ci.run("Secret", private=True, age=HOUR)
    bot.run("import", bot.write_history([fixed, *changes, *history_of(ci)]))

    result = digest(bot)
    assert groups(result) == [("regressed", 1), ("new", 1), ("pull_request", 1)]
    assert [each["id"] for each in result["unexplained"]] == [silent["id"]]
    assert result["failures"][1]["suspects"][0]["id"] == "acme/vm#11"
    printed = bot.run("digest")
    assert "suspect acme/vm#11 Speed up lookups" in printed.stdout and "\x1b" not in printed.stdout
    assert "Secret" not in printed.stdout and "--private adds them" in printed.stderr
    assert "SecretTable" in bot.run("digest", "--private").stdout


@pytest.mark.parametrize("options", [["--since", "yesterday"], ["--json", "--markdown"]])
def test_a_wrong_option_is_named(bot, options):
    assert options[0] in bot.run("digest", *options, status=2).stderr


def test_passed_runs_are_kept_without_text_and_survive_an_export(bot, ci):  # noqa: F811
    bot.configure(ci.section())
    failed = ci.run("Moody", commit="same", age=900)
    passed = [ci.run(commit="same", attempt=2, age=800, platform="linux-x64", body="All is well"),
              ci.run(job="ünï\0", pull_request="acme/vm#5", fork=True, age=700,
                     url="https://ci.example/" + "long/" * 1000),
              ci.run(private=True, age=600),
              *(ci.run(commit=commit, age=500 - place) for place, commit in enumerate(
                  ["00c0ffee" * 5, "00C0FFEE" * 5, "c0ffee0", "1234"]))]
    ci.events += ci.events
    ci.sync()
    exported = bot.run("export").stdout
    assert [json.loads(line) for line in exported.splitlines()[1:]] == [
        {key: value for key, value in run.items() if key != "body"} | {"source": "ci"}
        for run in passed]
    bot.run("--db", "copy.db", "import", "-", stdin=exported)
    assert bot.run("--db", "copy.db", "export").stdout == exported
    for database in "crashmatch.db", "copy.db":
        (entry,) = digest(bot, "--db", database)["failures"]
        assert entry["flaky"]

    ci.events = [{"event": "report", "id": failed["id"], "result": "passed"},
                 {"event": "report", **passed[0], "result": "failed"},
                 {"event": "delete", "report": passed[1]["id"]}]
    ci.sync()
    assert {id: run["result"] for id, run in bot.reports().items()} == {
        "ci/1": "passed", "ci/2": "failed"} | {run["id"]: "passed" for run in passed[2:]}
    bot.configure(ci.section("private = true"))
    ci.sync()
    assert all(run["private"] for run in bot.reports().values())


def test_old_passed_runs_expire_with_the_builds(bot, ci):  # noqa: F811
    bot.configure("keep_builds_days = 5\n" + ci.section())
    ci.run(age=10 * 24 * HOUR)
    kept = ci.run(age=HOUR)
    bot.run("import", bot.write_history(history_of(ci)))
    bot.run("sync")
    assert list(bot.reports()) == [kept["id"]]


def test_a_muted_failure_is_only_counted(bot, ci):  # noqa: F811
    ci.run("Alder", age=HOUR)
    ci.run("Birch", age=HOUR, decisions=[{"type": "mute", "by": "triager"}])
    bot.run("import", bot.write_history(history_of(ci)))
    for options in [], ["--markdown"]:
        text = bot.run("digest", *options).stdout
        assert "New (1)" in text and "AlderTable" in text and "BirchTable" not in text
        assert text.endswith("1 muted failure is left out.\n")
    assert [entry.get("muted", False) for entry in digest(bot)["failures"]] == [False, True]


def test_decisions_on_old_builds_outlast_the_retention(bot, ci):  # noqa: F811
    bot.configure("keep_builds_days = 5\n" + ci.section())
    old = 10 * 24 * HOUR
    ci.run("Alder", age=old, decisions=[{"type": "mute"}])
    target = ci.run("Birch", age=old)
    ci.run("Cedar", age=old, decisions=[{"type": "merge", "target": target["id"]}])
    undecided = ci.run("Damson", age=old)
    for name in "Alder", "Birch", "Cedar":
        ci.run(name, age=HOUR)
    bot.run("import", bot.write_history(history_of(ci)))
    bot.run("sync")
    assert undecided["id"] not in bot.reports()
    assert sorted((len(entry["builds"]), entry.get("muted", False))
                  for entry in digest(bot)["failures"]) == [(1, True), (2, False)]
