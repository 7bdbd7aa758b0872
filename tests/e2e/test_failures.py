"""A failure keeps its id for life, and people's corrections outrank the judge."""
import json
import signal

import pytest

from crashes import LINKING, LOOPS, MARKING, console, crash
from failure_history import History, stored_ids
from feed_plugin import build_feed
from github_fixture import LONG_AGO, bot_comments, links, timestamp
from harness import Bot, call, wait_for
from test_promises import unpack

INLINED = [MARKING[0], *MARKING[2:]]


def some_history():
    history = History()
    for frames in (MARKING, LOOPS, INLINED, LINKING, LOOPS):
        history.issue(frames)
        history.run()
    history.run(MARKING, LINKING)
    return history


def imported(bot, lines, name="history.jsonl"):
    bot.run("import", bot.write_history(lines, name))
    return stored_ids(bot)


def other_bot(tmp_path, name):
    (tmp_path / name).mkdir()
    return Bot(tmp_path / name)


def test_ids_survive_a_rebuild_older_reports_new_rules_and_an_export(bot, tmp_path):
    history = some_history()
    ids = imported(bot, history.lines)
    triage = history.replay(bot)
    assert ids == {line["id"]: [failure["id"] for failure in triage(line)["failures"]]
                   for line in history.lines if line.get("result") != "passed"}
    assert ids["acme/vm#1"] == ids["acme/vm#5"] != ids["acme/vm#3"] == ids["acme/vm#9"]

    bot.database.with_suffix(".db.index").unlink()
    older = History(hours=900).issue(id="acme/vm#100")
    ids[older["id"]] = ids["acme/vm#1"]
    assert imported(bot, [older], "older.jsonl") == ids

    fingerprint = bot.reports()["acme/vm#3"]["signatures"][0]["fingerprint"]
    (bot.folder / "own.rules").write_text("rename ^PhaseIdealLoop:: => Loops::\n")
    bot.configure('rules = {"own.rules"}')
    assert imported(bot, [], "none.jsonl") == ids
    assert bot.reports()["acme/vm#3"]["signatures"][0]["fingerprint"] != fingerprint

    export = bot.json_lines("export")
    assert imported(other_bot(tmp_path, "copy"), export) == ids
    replayed = bot.json_lines("replay", bot.write_history(export))
    assert {each["id"]: [failure["id"] for failure in each["failures"]] for each in replayed} == ids


def test_ids_survive_rules_that_change_under_a_server(bot):
    ids = imported(bot, some_history().lines)
    (bot.folder / "own.rules").write_text("rename ^PhaseIdealLoop:: => Loops::\n")
    bot.configure('rules = {"own.rules"}')
    bot.serve()
    bot.wait_for_log("every stored report has been extracted again")
    bot.stop()
    assert imported(bot, [], "none.jsonl") == ids
    assert bot.reports()["acme/vm#3"]["signatures"][0]["frames"][0].startswith("Loops::")


def test_a_failure_outlives_its_first_report(bot):
    history = some_history()
    ids = imported(bot, history.lines)
    (bot.folder / "events").write_text(json.dumps([{"event": "delete", "report": "acme/vm#1"},
                                                   {"event": "backfill"}]))
    build_feed(bot.folder / "plugins")
    bot.configure('plugin_dir = "plugins"\nfeed "all" {\nevents = "events"\n}')
    bot.run("sync")
    del ids["acme/vm#1"]
    assert stored_ids(bot) == ids


def test_private_reports_change_no_public_byte(bot, tmp_path):
    history = some_history()
    secret = History(hours=700)
    for frames in (MARKING, LOOPS, MARKING[:2] + LOOPS):
        secret.issue(frames, id=f"acme/secret#{len(secret.lines)}", private=True)
    secret.run(LINKING, id="secret-run", private=True)
    secret.run(commit=history.lines[-1]["commit"], id="secret-pass", private=True)
    secret.lines[0]["decisions"] = [{"type": "merge", "target": "acme/secret#1"}]
    mixed = other_bot(tmp_path, "mixed")
    public_ids = imported(bot, history.lines)
    mixed_ids = imported(mixed, secret.lines + history.lines)
    assert {id: mixed_ids[id] for id in public_ids} == public_ids
    for frames in (MARKING, LOOPS, LINKING):
        answers = [each.run("triage", *form, "-", stdin=f"Down\n{crash(frames)}").stdout
                   for form in (["--json"], []) for each in (bot, mixed)]
        assert answers[0] == answers[1] and answers[2] == answers[3] and "acme/vm#" in answers[0]


def test_a_split_is_never_merged_again(bot, tmp_path):
    history = History()
    first, second, third = history.issue(), history.issue(), history.issue()
    whole = imported(bot, history.lines)
    first["decisions"] = [{"type": "split", "by": "triager", "time": history.tick()}]
    later = history.issue()
    split = imported(bot, [first, later], "split.jsonl")
    assert split[second["id"]] == split[third["id"]] == split[later["id"]] == whole[first["id"]]
    assert split[first["id"]] != whole[first["id"]]
    bot.database.with_suffix(".db.index").unlink()
    assert imported(bot, [], "none.jsonl") == split
    assert imported(other_bot(tmp_path, "copy"), bot.json_lines("export")) == split


def test_merges_ties_and_mutes(bot):
    history = History()
    one, other, vague = history.run(MARKING), history.run(LOOPS), history.issue(None)
    other["decisions"] = [{"type": "merge", "target": one["id"], "time": history.tick()},
                          {"type": "tie", "target": vague["id"], "time": history.tick()},
                          {"type": "mute", "time": history.tick()}]
    again = history.run(LOOPS)
    failure = history.failures(bot)
    assert failure(one)["id"] == failure(again)["id"] != failure(other)["id"]
    assert [failure(again)[key] for key in ("occurrences", "issue", "state", "muted")] == [
        3, vague["id"], "known", True]


@pytest.fixture
def served(bot, github, repository):
    """Two old issues and a new one with one crash, and a way to read a stored verdict."""
    repository.permissions["maintainer"] = "write"
    numbers = [repository.open_issue(f"Crash {seed}", crash(seed=seed), at=at)
               for seed, at in enumerate((LONG_AGO, timestamp(1_750_000_000)))]
    github.configure(bot, "post = true")
    github.serve(bot)
    numbers.append(repository.open_issue("Down again", crash(seed=3)))
    wait_for(lambda: bot_comments(repository, numbers[-1]), "the comment")
    return numbers


def linked(bot, number):
    """The reports that the stored triage still links."""
    status, answer = call(bot.url, f"/api/report?id=acme/vm%23{number}")
    assert status == 200, answer
    return [match["id"] for match in answer["triage"]["matches"] if match["verdict"]]


def test_corrections_take_effect_on_any_issue(bot, repository, served):
    original, backlog, new = served
    assert linked(bot, backlog) == [f"acme/vm#{original}"]
    repository.comment(backlog, f"/crashmatch not #{original}", "maintainer")
    wait_for(lambda: not linked(bot, backlog), "the old issue's link to go")
    assert not bot_comments(repository, backlog)
    ids = stored_ids(bot)
    assert ids[f"acme/vm#{backlog}"] != ids[f"acme/vm#{original}"] == ids[f"acme/vm#{new}"]

    repository.comment(new, f"Not a duplicate of #{original}", "maintainer")
    wait_for(lambda: not links(bot_comments(repository, new)[0], repository, original), "the edit")
    assert f"acme/vm#{original}" not in linked(bot, new)


def test_deleting_the_original_withdraws_the_link(bot, repository, served):
    original, backlog, new = served
    repository.delete_issue(original)
    wait_for(lambda: not linked(bot, backlog), "the old issue's link to go")
    wait_for(lambda: not links(bot_comments(repository, new)[0], repository, original), "the edit")


def test_same_and_help(bot, repository, served):
    original = served[0]
    assert "`/crashmatch not #" in bot_comments(repository, served[2])[0]
    number = repository.open_issue("Looks different", crash(LOOPS))
    repository.comment(number, "/crashmatch help", "maintainer")
    wait_for(lambda: "`/crashmatch same REF`" in str(bot_comments(repository, number)), "the help")
    repository.comment(number, f"/crashmatch same #{original}", "maintainer")
    wait_for(lambda: "Confirmed by `maintainer`" in bot_comments(repository, number)[0], "the link")
    [comment] = bot_comments(repository, number)
    assert "**Same failure as** " in comment and "same REF" not in comment
    ids = stored_ids(bot)
    assert ids[f"acme/vm#{number}"] == ids[f"acme/vm#{original}"]


def test_earlier_builds_learn_of_a_new_issue(bot, github, repository, jenkins):
    github.configure(bot, more=jenkins.section('project = "acme/vm"\n post = true'))
    job = jenkins.job("Test_gc")
    bot.run("sync")
    build = job.build(console=console(crash(seed=3)))
    bot.run("sync")
    assert "File an issue" in build.description
    number = repository.open_issue("The marker crashes", crash(seed=4))
    bot.run("sync")
    assert repository.page_of(number) in build.description
    assert "File an issue" not in build.description


def test_a_hint_stands_in_for_a_match(bot):
    text = crash().replace("V  [libjvm.so+", "C  [nvoglv64.dll+")
    assert "**What this looks like:** " in bot.run("triage", "-", stdin=f"Down\n{text}").stdout
    bot.run("import", bot.write_history([History().issue(body=text)]))
    comment = bot.run("triage", "-", stdin=f"Down\n{text}").stdout
    assert comment.startswith("**Same failure as** ") and "What this looks like" not in comment


def long_history():
    history = some_history()
    for number in range(10_000):
        history.lines.append({"kind": "build", "id": f"pass-{number}", "project": "acme/vm",
                              "job": "lint", "result": "passed", "created_at": history.tick()})
    return history


def test_a_large_index_answers_while_it_takes_new_weights(bot):
    imported(bot, long_history().lines)
    (bot.folder / "own.json").write_bytes(unpack("weights.json"))
    bot.configure("")
    bot.serve()
    question = {"title": "Down", "body": crash(LINKING), "project": "acme/vm"}

    def forecast():
        return call(bot.url, "/api/triage", question)[1]["matches"][-1]["probability"]

    before = forecast()
    bot.configure('weights = "own.json"')
    bot.process.send_signal(signal.SIGHUP)
    bot.wait_for_log("the old one answers meanwhile")
    bot.wait_for_log("the index has been rebuilt")
    assert forecast() != pytest.approx(before, rel=0.05)
    bot.stop()
    assert "rebuilding" not in bot.run("triage", "-", stdin="Down").stderr


def test_a_large_index_answers_while_it_is_rebuilt(bot):
    ids = imported(bot, long_history().lines)
    (bot.folder / "events").write_text(json.dumps([{"event": "delete", "report": "acme/vm#7"},
                                                   {"event": "backfill"}]))
    build_feed(bot.folder / "plugins")
    bot.configure('plugin_dir = "plugins"\nfeed "all" {\nevents = "events"\n}')
    bot.serve()
    bot.wait_for_log("the old one answers meanwhile")
    question = {"title": "Down", "body": crash(LINKING)}
    meanwhile = call(bot.url, "/api/triage", question)
    bot.wait_for_log("the index has been rebuilt")
    for status, answer in (meanwhile, call(bot.url, "/api/triage", question)):
        assert status == 200 and "acme/vm#7" not in json.dumps(answer)
        assert answer["failures"][0]["id"] == ids["acme/vm#7"][0]
    bot.stop()
    assert "rebuilding" not in bot.run("triage", "-", stdin="Down").stderr


def test_a_replay_keeps_private_evidence_to_private_reports(bot):
    history = History()
    history.issue(LOOPS)
    hidden = history.issue(private=True, project="acme/secret", id="acme/secret#1")
    history.issue(LINKING)["comments"] = [{"body": crash(), "private": True}]
    public, private = history.run(MARKING), history.run(MARKING, LOOPS, private=True)
    triage = history.replay(bot)
    assert {failure["issue"] for failure in triage(private)["failures"]} == {
        hidden["id"], "acme/vm#1"}
    del history.lines[2]["comments"]
    history.lines = [line for line in history.lines if not line.get("private")]
    assert history.replay(bot)(public) == triage(public)


def test_the_very_same_stack_is_one_failure_after_years(bot):
    history = History()
    old = history.issue(LINKING, created_at="2015-01-01T00:00:00Z", title="Cannot start")
    new = history.issue(LINKING, title="Our server went down")
    assert history.failures(bot)(new)["issue"] == old["id"]
