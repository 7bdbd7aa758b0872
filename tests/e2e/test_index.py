"""The matcher's state is a function of the stored events, however they came and whatever broke."""
import json
import os
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from github_fixture import timestamp
from harness import PROGRAM, wait_for
from test_replay import make_history

HOUR = 3600


def stored(bot, query, *values):
    with closing(sqlite3.connect(bot.database, timeout=30)) as database:
        return database.execute(query, values).fetchone()


def answers(bot, reports):
    return [bot.run("triage", "--json", "--project", "acme/vm", "-",
                    stdin=f"{report['title']}\n{report['body']}") for report in reports]


def index_of(bot):
    return bot.database.with_suffix(".db.index")


def assert_same_as_rebuilt(bot, reports):
    resumed = [result.stdout for result in answers(bot, reports)]
    index_of(bot).unlink()
    rebuilt = answers(bot, reports)
    assert "is missing: rebuilding" in rebuilt[0].stderr
    assert resumed == [result.stdout for result in rebuilt]
    for report, answer in zip(reports, resumed):
        assert json.loads(answer)["matches"][0]["id"] in (report["id"], report.get("duplicate_of"))


def without_reasons(triage):
    return {key: [{**entry, "reasons": len(entry["reasons"])} for entry in triage[key]]
            for key in ("matches", "components", "assignees")}


def file_live(bot, repository, report, at):
    """Returns the triage that the bot gave, after which people deal with the report."""
    number = repository.open_issue(report["title"], report["body"], report["author"], timestamp(at))
    (triage,) = wait_for(lambda: stored(
        bot, "SELECT triage FROM replies WHERE report = ? AND advice IS NOT NULL",
        f"acme/vm#{number}"), f"the triage of #{number}")
    repository.edit_issue(number, "labeled", labels=report["components"],
                          assignees=report["assignees"], updated_at=timestamp(at + 1))
    comment = f"Dup of {report['duplicate_of']}" if "duplicate_of" in report else "On it"
    repository.comment(number, comment, report["assignees"][0], timestamp(at + 60))
    repository.close_issue(number, at=timestamp(at + 120))
    return json.loads(triage)


def test_serve_answers_as_replay_does_and_survives_a_kill(bot, github):
    now = time.time()
    reports = make_history(61)[1:]
    backlog, live = reports[:44], reports[44:]
    for age, report in enumerate(reversed(backlog)):
        filed = now - (100 + 10 * age) * HOUR
        report.update(created_at=timestamp(filed), closed_at=timestamp(filed + 45 * HOUR))
        report["comments"][0]["created_at"] = timestamp(filed + 15 * HOUR)
    repository = github.create("acme/vm")
    repository.permissions.update({report["assignees"][0]: "write" for report in reports})
    repository.load(backlog)
    github.configure(bot, "poll_seconds = 3600")
    github.serve(bot)
    served = [file_live(bot, repository, report, now + (number + 1) * HOUR)
              for number, report in enumerate(live)]
    bot.kill()

    history = bot.write_history(bot.json_lines("export"))
    replayed = bot.json_lines("replay", history)[-len(live):]
    assert list(map(without_reasons, served)) == list(map(without_reasons, replayed))
    assert any(triage["matches"][0]["verdict"] for triage in served)
    assert_same_as_rebuilt(bot, live[-4:-2])


def test_a_kill_during_an_index_update_changes_no_answer(bot):
    reports = make_history(150)
    bot.run("import", bot.write_history(reports[:50]))
    before = index_of(bot).read_bytes()

    # Opening a pipe waits for a reader, so the update can never end.
    draft = bot.database.with_suffix(".db.index.new")
    os.mkfifo(draft)
    with subprocess.Popen([PROGRAM, "import", bot.write_history(reports[50:])],
                          cwd=bot.folder) as process:
        try:
            wait_for(lambda: stored(bot, "SELECT count(*) FROM reports") == (150,), "the import")
        finally:
            process.kill()
    assert process.returncode < 0 and index_of(bot).read_bytes() == before
    draft.unlink()
    draft.write_bytes(before[:len(before) // 2])
    assert_same_as_rebuilt(bot, [reports[20], reports[148]])


@pytest.mark.parametrize("damage", [
    lambda index: index[:len(index) // 2],
    lambda index: index[:-9] + bytes([index[-9] ^ 1]) + index[-8:],
])
def test_a_damaged_index_is_rebuilt_with_a_message(bot, damage):
    reports = make_history(30)
    bot.run("import", bot.write_history(reports))
    (expected,) = answers(bot, reports[:1])
    index_of(bot).write_bytes(damage(index_of(bot).read_bytes()))
    (result,) = answers(bot, reports[:1])
    assert "is damaged: rebuilding" in result.stderr and not expected.stderr
    assert result.stdout == expected.stdout


def test_a_server_saves_a_rebuilt_index_while_it_runs(bot):
    reports = make_history(30)
    bot.run("import", bot.write_history(reports))
    (expected,) = answers(bot, reports[:1])
    index_of(bot).unlink()
    bot.configure("")
    bot.serve()
    wait_for(index_of(bot).exists, "the index")
    bot.kill()
    (result,) = answers(bot, reports[:1])
    assert (result.stdout, result.stderr) == (expected.stdout, "")


def test_a_server_says_why_it_cannot_save_its_index_and_tries_again(bot):
    bot.run("import", bot.write_history(make_history(30)))
    index_of(bot).unlink()
    index_of(bot).mkdir()
    bot.configure("")
    bot.serve()
    bot.wait_for_log("the index is not saved.*Is a directory")
    index_of(bot).rmdir()
    bot.stop()
    assert index_of(bot).is_file()
