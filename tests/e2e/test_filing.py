"""Filing issues for failures, and noting and reopening on a regression."""
import time

import pytest

from github_fixture import LONG_AGO, bot_comments, crash, refusal, settle, timestamp
from harness import wait_for
from runs_fixture import FULL_DISK, ci, feed_folder, filed_issues, sha  # noqa: F401

from actions import Job

CREATE = "POST .*/acme/vm/issues$"


@pytest.fixture
def runs(bot, github, repository, ci):  # noqa: F811
    github.configure(bot, "post = true", ci.section("file_issues = true"))
    return ci


def fail_twice(runs, *failures, **keys):
    return [runs.run(*failures, **keys) for _ in range(2)]


def test_a_failure_is_filed_once_when_a_second_run_has_it(bot, runs, repository):
    runs.run(commit="good")
    first = runs.run("Fresh", commit="bad")
    runs.sync()
    assert not filed_issues(repository)
    second = runs.run("Fresh", "Once")
    runs.sync()
    (issue,) = filed_issues(repository)
    assert issue["title"] == "SIGSEGV in FreshTable::find_fresh"
    for words in ("A fatal error has been detected", "FreshCache::refill", "**Occurrences:** 2 ",
                  "`agent-2`, `agent-0`", f"{sha('good')[:7]}..{sha('bad')[:7]}", first["url"],
                  second["url"]):
        assert words in issue["body"]
    assert "OnceTable" not in issue["body"] and not bot_comments(repository)

    repository.edit_issue(issue["number"], title="Reworded", body="See the builds.")
    runs.sync()
    runs.run("Fresh")
    runs.sync()
    (entry,) = [each for each in bot.json_lines("digest", "--json")[0]["failures"]
                if "FreshTable" in each["summary"]]
    assert (entry["state"], entry["issue"]) == ("known", f"acme/vm#{issue['number']}")

    repository.close_issue(issue["number"], "not_planned")
    fail_twice(runs, "Fresh")
    runs.sync()
    assert len(filed_issues(repository)) == 1 and "is back" not in str(bot_comments(repository))
    repository.delete_issue(issue["number"])
    runs.events.append({"event": "delete", "report": f"acme/vm#{issue['number']}"})
    fail_twice(runs, "Fresh")
    runs.sync()
    assert not filed_issues(repository)


def test_what_is_not_the_projects_own_new_failure_is_not_filed(runs, repository):
    fail_twice(runs, "Known")
    fail_twice(runs, FULL_DISK)
    fail_twice(runs, "Segmentation fault (core dumped)")
    fail_twice(runs, "Old", age=86400)
    runs.run("Old")
    fail_twice(runs, "Topic", branch="topic")
    fail_twice(runs, "Proposed", pull_request="acme/vm#7")
    fail_twice(runs, "Forked", fork=True)
    fail_twice(runs, "Secret", private=True)
    for keys in {"fork": True}, {"private": True}, {"pull_request": "acme/vm#7"}:
        runs.run("Half", **keys)
    runs.run("Half")
    fail_twice(runs, "Wanted", branch="develop")
    runs.sync()
    assert [issue["title"] for issue in filed_issues(repository)] == [
        "SIGSEGV in WantedTable::find_wanted"]


def test_a_lost_reply_and_a_refusal_lead_to_one_issue(runs, github, repository):
    github.fault(CREATE, refusal(422, "Validation Failed"))
    github.lose_reply(CREATE)
    fail_twice(runs, "Fresh")
    runs.sync(status=1)
    runs.serve_until_a_post_fails()
    runs.sync()
    assert len(filed_issues(repository)) == 1 and len(github.seen(CREATE)) == 2
    runs.sync()
    assert not bot_comments(repository)


def test_a_person_who_files_first_is_not_repeated(runs, github, repository):
    github.fault(CREATE, refusal(422, "Validation Failed"))
    fail_twice(runs, "Fresh")
    runs.sync(status=1)
    repository.open_issue("The nightly build crashes", crash("Fresh", 9))
    runs.sync()
    assert not filed_issues(repository)


def test_the_daily_cap_and_the_watched_branches(bot, github, runs, repository):
    github.configure(bot, "post = true", runs.section(
        'file_issues = true max_issues_per_day = 2 watched_branches = {"release/*"}'))
    fail_twice(runs, "Unwatched")
    for name in "Alder", "Birch", "Cedar":
        fail_twice(runs, name, job=name, branch="release/21")
    assert "the cap of 2 issues a day is reached" in runs.sync().stderr
    assert ["Alder" in issue["title"] for issue in filed_issues(repository)] == [True, False]
    assert "Unwatched" not in str(filed_issues(repository))


def test_when_everything_fails_at_once_one_issue_is_filed(bot, runs, repository):
    bot.serve()
    bot.wait_for_log("backfill done")
    for cell in [*range(12), *range(3)]:
        runs.run(f"Cell{cell}", job=f"cell-{cell}")
    runs.offer()
    wait_for(lambda: bot.json_lines("digest", "--json")[0]["builds"] == 15, "the first runs")
    for cell in range(3, 12):
        runs.run(f"Cell{cell}", job=f"cell-{cell}")
    runs.offer()
    wait_for(lambda: filed_issues(repository), "the issue")
    bot.stop()
    fail_twice(runs, "Straggler")
    runs.sync()
    (issue,) = filed_issues(repository)
    assert issue["title"] == "Many failures began at once on main"
    assert all(f"Cell{cell}Table" in issue["body"] for cell in range(12))

    repository.close_issue(issue["number"], at=timestamp(runs.clock))
    runs.run("Cell3")
    fail_twice(runs, "Cell4")
    runs.sync()
    assert ["Cell4" in each["title"] for each in filed_issues(repository)] == [False, True]


@pytest.mark.parametrize("option, state", [("file_issues", "closed"), ("reopen_issues", "open")])
def test_a_regression_gets_one_note(bot, github, runs, repository, option, state):
    github.configure(bot, "post = true", runs.section(f"{option} = true"))
    unplanned = repository.open_issue("Not worth it", crash("Minor"), at=LONG_AGO)
    repository.close_issue(unplanned, "not_planned", LONG_AGO)
    runs.run("Known", commit="before the fix", age=7200)
    repository.close_issue(1, at=timestamp(time.time() - 3600))
    runs.run(age=1800)
    runs.run("Known", commit="before the fix", attempt=2)
    runs.run("Known", pull_request="acme/vm#7", fork=True)
    runs.run("Minor", job="mac")
    runs.sync()
    assert not github.writes()

    github.lose_reply("POST .*/issues/1/comments")
    back = runs.run("Known")
    runs.run("Known")
    runs.serve_until_a_post_fails()
    runs.run("Known")
    runs.sync()
    (note,) = [each for each in bot_comments(repository) if "is back" in each]
    assert note in bot_comments(repository, 1) and back["url"] in note
    assert [repository.issues[number]["state"] for number in (1, unplanned)] == [state, "closed"]
    assert not filed_issues(repository)


def test_another_builds_note_waits_while_the_first_may_land(bot, github, runs, repository):
    repository.close_issue(1, at=LONG_AGO)
    bot.run("sync")
    github.fault("POST .*/issues/1/comments", None)
    fail_twice(runs, "Known")
    runs.offer()
    started = time.monotonic()
    github.serve(bot, backfills=0)
    bot.wait_for_log("will try again")
    settle(github, repository)
    assert not bot_comments(repository, 1) or time.monotonic() - started >= 10


def test_a_dry_run_prints_each_once_and_posting_starts_afresh(bot, github, runs, repository):
    options = runs.section("file_issues = true reopen_issues = true")
    github.configure(bot, more=options)
    repository.close_issue(1, at=LONG_AGO)
    fail_twice(runs, "Fresh")
    fail_twice(runs, "Known", job="mac")
    output = runs.sync().stdout
    for words in ("Would file an issue in acme/vm: SIGSEGV in FreshTable::find_fresh\nThis failed",
                  "Would comment on acme/vm#1\n**This failure is back:**",
                  "Would reopen acme/vm#1"):
        assert output.count(words) == 1
    runs.run("Fresh")
    runs.run("Known", job="mac")
    assert not runs.sync().stdout and not github.writes()

    github.configure(bot, "post = true", options)
    runs.run("Fresh")
    runs.sync()
    assert len(filed_issues(repository)) == 1


def test_the_excerpt_is_of_its_own_failure_in_a_long_log(bot, github, repository):
    github.configure(bot, 'post = true workflows = {"*"} file_issues = true')
    for seed in 1, 2:
        log = "Compiling a file\n" * 300
        log = log.join(["", crash("Known", seed, fenced=False) + "\n",
                        crash("Fresh", seed, fenced=False) + "\n", ""])
        repository.commits.add("A change")
        github.actions.run(repository, [Job("linux", log)], at=time.time() + 600 + seed)
    bot.run("sync")
    (issue,) = filed_issues(repository)
    excerpt = issue["body"].split("```")[1]
    assert "A fatal error has been detected" in excerpt and "FreshPhase::run" in excerpt
    assert "Known" not in excerpt and "[…" not in excerpt


def test_what_was_filed_is_not_filed_again_after_an_export_and_import(bot, runs, repository):
    cells = [f"Cell{cell}" for cell in range(8)]
    for cell in cells:
        fail_twice(runs, cell, job=cell)
    runs.sync()
    (issue,) = filed_issues(repository)
    repository.edit_issue(issue["number"], title="The runner broke", body="See the builds.")
    exported = bot.json_lines("export")
    for path in bot.folder.glob("crashmatch.db*"):
        path.unlink()
    bot.run("import", bot.write_history(exported))
    assert bot.json_lines("export") == exported
    fail_twice(runs, cells[0], job=cells[0])
    runs.sync()
    assert filed_issues(repository) == [issue]

    damaged = next(line for line in exported if "filings" in line)
    del damaged["filings"][0]["topic"]
    assert "a filing needs" in bot.run("import", bot.write_history([damaged]), status=1).stderr


def merge(runs, first, second):
    runs.events.append({"event": "report", "id": second["id"],
                        "decisions": [{"type": "merge", "target": first["id"]}]})


def test_two_failures_that_are_merged_while_they_wait_get_one_issue(runs, github, repository):
    github.fault(CREATE, refusal(422, "Validation Failed"), times=2)
    alder, birch = fail_twice(runs, "Alder"), fail_twice(runs, "Birch", job="mac")
    runs.sync(status=1)
    merge(runs, alder[0], birch[0])
    runs.sync()
    assert len(filed_issues(repository)) == 1


def test_a_filing_follows_its_failure_through_a_merge_and_an_export(bot, runs, repository):
    older = runs.run("Older", job="mac")
    fresh = fail_twice(runs, "Fresh")
    runs.sync()
    (issue,) = filed_issues(repository)
    repository.delete_issue(issue["number"])
    runs.events.append({"event": "delete", "report": f"acme/vm#{issue['number']}"})
    merge(runs, older, fresh[0])
    runs.run("Fresh")
    runs.sync()
    assert not filed_issues(repository)
    assert any("filings" in line for line in bot.json_lines("export"))


def test_an_issue_in_a_private_repository_does_not_stand_for_the_public(bot, github, runs,
                                                                        repository):
    vault = github.create("acme/vault", private=True)
    github.configure(bot, "post = true", runs.section("file_issues = true"))
    runs.run("Fresh")
    runs.sync()
    fail_twice(runs, "Fresh", project="acme/vault")
    runs.sync()
    assert len(filed_issues(vault)) == 1
    runs.run("Fresh")
    runs.sync()
    (issue,) = filed_issues(repository)
    assert "vault" not in issue["body"] and len(filed_issues(vault)) == 1


def test_a_waiting_issue_is_offered_only_to_its_own_tracker(bot, github, runs, repository):
    library = github.create("acme/lib")
    github.configure(bot, "post = true", repos=["acme/vm"], more=github.section(
        "post = true", ["acme/lib"], "other") + runs.section("file_issues = true"))
    github.fault(CREATE, refusal(422, "Validation Failed"))
    bot.run("sync")
    fail_twice(runs, "Fresh")
    runs.sync(status=1)
    bot.sql("DELETE FROM outbox")  # As after a day of refusals.
    runs.run("Fresh", project="acme/lib")
    runs.sync()
    assert len(filed_issues(repository)) == 1 and not filed_issues(library)


def test_a_pass_ends_though_an_issue_waits_for_a_webhook_that_is_not_read(bot, runs, repository):
    bot.run("sync")
    bot.sql("INSERT INTO deliveries (source, headers, body) VALUES ('ci', '', '')")
    fail_twice(runs, "Fresh")
    assert "1 in the outbox will wait for a later pass" in runs.sync().stderr
    assert not filed_issues(repository)


def test_a_forks_run_is_counted_on_no_issue(bot, runs, repository):
    bot.run("sync")
    own, forked = runs.run("Fresh"), runs.run("Fresh", fork=True, pull_request="acme/vm#7")
    runs.sync()
    number = repository.open_issue("It crashed", crash("Fresh", 9))
    runs.sync()
    later = runs.run("Fresh", fork=True, pull_request="acme/vm#7")
    runs.sync()
    assert bot.sql("SELECT build FROM recurrences") == [(own["id"],)]
    (comment,) = bot_comments(repository, number)
    assert own["url"] in comment and forked["url"] not in comment and later["url"] not in comment
