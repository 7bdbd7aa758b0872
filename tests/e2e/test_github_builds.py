"""From a run on GitHub Actions to what the bot writes about it."""
import time

import pytest

from github_fixture import Job, await_comment, bot_comments, crash
from harness import call, wait_for

OPTIONS = 'workflows = {"*"}\npost = true\ncomment_on_pull_requests = true\n'


def failing(failure, name="linux"):
    return Job(name, crash(failure, fenced=False))


def test_a_pull_requests_comment_follows_its_head_by_webhook(bot, github, repository):
    github.configure(bot, OPTIONS + "poll_seconds = 3600")
    github.serve(bot)
    number = repository.open_pull("Try", ["a.c"], "stranger", fork=True)
    first = github.actions.run(repository, [failing("Own"), Job("mac")], pull=number)
    assert f"{first.page}/job/{first.jobs[0].id}" in await_comment(repository, number, "find_own")

    late = github.actions.start(repository, "Slow", pull=number, at=time.time() + 60)
    head = repository.push(number)
    github.actions.run(repository, [Job("linux"), Job("mac")], pull=number)
    assert "All green" in await_comment(repository, number, head[:7])
    github.actions.finish(late, [failing("Stale")])
    github.outgoing.join()
    wait_for(lambda: "find_stale" in str(bot.reports()), "the late run")
    bot.stop()
    bot.run("sync")
    (comment,) = bot_comments(repository, number)
    assert head[:7] in comment and "find_stale" not in comment


def test_a_run_that_failed_by_chance_is_rerun_once(bot, github, repository):
    github.configure(bot, OPTIONS + "rerun_flaky = true")
    bot.run("sync")
    lost = Job("linux", lost=True, runner="rack-7")
    run = github.actions.run(repository, [lost, Job("mac")])
    bot.run("sync")
    assert run.attempt == 2
    github.actions.finish(run, [lost])
    bot.run("sync")
    assert len(github.seen("/rerun-failed-jobs")) == 1


@pytest.mark.parametrize("trouble, advice", [
    ("a missing repository", "correct `repos`"),
    ("a spent quota", "A token that nothing else uses"),
    ("a rejected token", "the token was rejected, so make a new one"),
])
def test_the_dashboard_says_what_to_change(bot, github, repository, trouble, advice):
    github.configure(bot, "poll_seconds = 1",
                     repos=["acme/vm"] + ["acme/typo"] * (trouble == "a missing repository"))
    github.serve(bot)
    if trouble == "a spent quota":
        github.limit = github.used = 10
    elif trouble == "a rejected token":
        github.tokens.clear()

    def problems():
        (source,) = call(bot.url, "/api/sources")[1]["sources"]
        return [problem["text"] for problem in source["problems"] if advice in problem["text"]]
    wait_for(problems, "the problem")
    if trouble == "a missing repository":
        number = repository.open_issue("Still read")
        polls = len(github.seen("/acme/typo$"))
        wait_for(lambda: len(github.seen("/acme/typo$")) > polls + 1, "two more polls")
        assert problems() and f"acme/vm#{number}" in bot.reports()
        github.create("acme/typo")
        wait_for(lambda: not problems(), "the recovery")
