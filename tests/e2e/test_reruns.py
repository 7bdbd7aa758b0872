"""`rerun_flaky`, on the stand-in for GitHub Actions."""
import time

import pytest

from github_fixture import crash, refusal
from runs_fixture import FULL_DISK

from actions import Job

RERUN = "POST .*/rerun-failed-jobs"
OPTIONS = 'workflows = {"*"}\n rerun_flaky = true\n'


def moody(seed):
    return Job("linux", crash("Moody", seed, fenced=False))


@pytest.fixture
def red_pull(bot, github, repository):
    """Runs the jobs on a new pull request, where the crash "Moody" is known to be flaky."""
    run = github.actions.run(repository, [moody(1)], at=time.time() - 900)
    github.actions.rerun(run, [Job("linux")], at=time.time() - 800)

    def run_jobs(*jobs, **options):
        number = repository.open_pull("Tune the loops", ["opto/loops.cpp"], **options)
        return github.actions.run(repository, jobs, pull=number, at=time.time() + 600)
    return run_jobs


def test_only_a_commit_whose_failures_are_all_chance_is_rerun_and_only_once(bot, github, red_pull):
    github.configure(bot, OPTIONS + "post = true")
    chance = red_pull(moody(2), Job("windows", FULL_DISK), Job("mac"))
    others = [red_pull(moody(3), Job("mac", crash("Own", fenced=False))),
              red_pull(moody(4), Job("mac", conclusion="failure")),
              red_pull(moody(5), fork="stranger/vm"),
              red_pull(moody(6))]
    github.actions.rerun(others[-1], [Job("linux")])
    bot.run("sync")
    assert [request.path.split("/")[-2] for request in github.seen(RERUN)] == [str(chance.id)]
    github.actions.finish(chance, [moody(7), Job("windows")])
    github.actions.run(chance.repository, [moody(8)], "Other", pull=chance.pull)
    bot.run("sync")
    assert len(github.seen(RERUN)) == 1


@pytest.mark.parametrize("trouble", ["the check fails", "the request fails", "the reply is lost"])
def test_a_rerun_that_meets_trouble_happens_once(bot, github, red_pull, trouble):
    github.configure(bot, OPTIONS + "post = true")
    run = red_pull(moody(2), Job("windows", FULL_DISK))
    if trouble == "the reply is lost":
        github.lose_reply(RERUN)
    else:
        github.fault(RERUN if trouble == "the request fails" else f"GET .*/runs/{run.id}$",
                     refusal(502, "Bad Gateway"))
    bot.serve()
    bot.wait_for_log("and will try again|is set aside")
    bot.stop()
    bot.skip_pauses()
    bot.run("sync")
    assert run.attempt == 2
    assert len(github.seen(RERUN)) == 1 + (trouble == "the request fails")


def test_a_dry_run_prints_it(bot, github, red_pull):
    github.configure(bot, OPTIONS)
    red_pull(moody(2), Job("windows", FULL_DISK))
    assert bot.run("sync").stdout.count("Would rerun the failed jobs of acme/vm/actions/") == 1
    assert not github.writes()
