"""What the bot writes about builds: descriptions, recurrences and pull requests."""
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from crashes import LINKING, LOOPS, MARKING, console, crash, site, top_frames
from github_fixture import LONG_AGO, bot_comments
from jenkins_stand_in import MULTIBRANCH, PIPELINE
from loopback import Reply

POSTING = 'project = "acme/vm"\n post = true\n'


@pytest.fixture
def known(repository):
    return repository.open_issue("Crash in marking", f"```\n{crash(MARKING)}```", at=LONG_AGO)


def start(bot, github, jenkins, on_github="", on_jenkins=POSTING):
    """After this first pass, whatever happens is news."""
    github.configure(bot, on_github, jenkins.section(on_jenkins))
    bot.run("sync")


def test_a_known_crash_gets_its_issue_and_the_issue_gets_the_recurrence(
        bot, github, repository, jenkins, known):
    job = jenkins.job("Test_gc_aarch64_linux")
    backlog = job.build(console=console(crash(LINKING)), age=3600)
    start(bot, github, jenkins, "post = true\n recurrences_on_backlog = true")
    build = job.build(console=console(crash(MARKING, 1)), machine="arm-7")
    bot.run("sync")

    assert re.search(f"Same failure as .*{repository.page_of(known)} ", build.description)
    assert "File an issue" not in build.description
    assert backlog.description is None
    [comment] = bot_comments(repository, known)
    assert f"]({build.url}) | `{job.name}` | `linux-aarch64` | `arm-7` |" in comment

    bot.run("sync")
    assert len(jenkins.calls_to("submitDescription")) == 1


def test_recurrences_on_an_old_issue_are_opt_in(bot, github, repository, jenkins, known):
    start(bot, github, jenkins, "post = true")
    build = jenkins.job("gc").build(console=console(crash(MARKING, 1)))
    bot.run("sync")
    assert repository.page_of(known) in build.description
    assert not bot_comments(repository)


def test_distinct_failures_are_matched_apart(bot, github, repository, jenkins, known):
    start(bot, github, jenkins)
    job = jenkins.job("gc")
    job.build("SUCCESS", commits=["a1"])
    build = job.build(console=console(crash(MARKING, 1)), commits=["b2"],
                      artifacts={"hs_err_pid3.log": crash(LOOPS)})
    bot.run("sync")
    parts = build.description.split("Failure: ")[1:]
    old, new = sorted(parts, key=lambda part: site(LOOPS) in part)
    assert repository.page_of(known) in old and repository.page_of(known) not in new
    link = urlsplit(re.search(r"File an issue: (\S+)", new).group(1))
    form = parse_qs(link.query)
    assert link.path == "/acme/vm/issues/new"
    assert site(LOOPS) in form["title"][0] and build.url in form["body"][0]
    assert "Commits since the last good build: `a1..b2`" in form["body"][0]


def test_one_crash_is_one_failure_wherever_it_shows(bot, github, repository, jenkins, known):
    start(bot, github, jenkins)
    whole = crash(MARKING, 1)
    head = whole.partition("Native frames")[0]
    output = f"Running test Marking_0 ...\n{head}\nMarking_0_FAILED"
    builds = [jenkins.job(name).build(console=console(output), artifacts={"hs_err_pid3.log": whole})
              for name in ("first", "second")]
    bot.run("sync")
    for build in builds:
        _, failure, issue, _ = build.description.splitlines()
        assert site(MARKING) in failure
        assert repository.page_of(known) in issue and "same top 4 frames" in issue


def test_peoples_text_in_a_description_is_kept(bot, github, repository, jenkins, known):
    start(bot, github, jenkins)
    jenkins.crumb = "stand-in-crumb"
    written = "Rerun of 7 — <b>ask</b> first & 100%"
    build = jenkins.job("gc").build(console=console(crash(MARKING, 1)), description=written)
    bot.run("sync")
    assert build.description.startswith(f"{written}\n\n[crashmatch]\n")

    build.description = build.description.replace("\n", "\r\n") + "\r\nAdded later."
    build.artifacts["hs_err_pid3.log"] = crash(LOOPS)
    build.started += 1  # The plugin now reads it again.
    bot.run("sync")
    assert build.description.startswith(f"{written}\r\n\r\n[crashmatch]\n")
    assert build.description.endswith("[/crashmatch]\r\nAdded later.")
    assert build.description.count("[crashmatch]") == 1 and site(LOOPS) in build.description

    build.description = written
    build.artifacts["hs_err_pid4.log"] = crash(LINKING)
    build.started += 1
    bot.run("sync")
    assert build.description == written


def test_a_dry_run_posts_nothing(bot, github, repository, jenkins, known):
    start(bot, github, jenkins, on_jenkins='project = "acme/vm"')
    jenkins.job("gc").build(console=console(crash(MARKING, 1)))
    assert repository.page_of(known) in bot.run("sync").stdout
    assert {call.method for call in jenkins.calls} == {"GET"}


def test_a_redirect_to_the_login_page_is_not_taken_for_success(bot, github, repository, jenkins):
    start(bot, github, jenkins)
    build = jenkins.job("gc").build(console=console(crash()))
    jenkins.faults = {"submitDescription": Reply(status=302, headers={"Location": "/ci/login"})}
    assert "the description was not saved" in bot.run("sync", status=None).stderr
    jenkins.faults = {}
    bot.run("sync")
    assert build.description.count("[crashmatch]") == 1


@pytest.mark.parametrize("opted_in", [False, True])
def test_a_pull_requests_build_comments_on_it(bot, github, repository, jenkins, known, opted_in):
    pull = repository.merge("Tune marking", ["gc/mark.cpp"], "gc-dev")
    start(bot, github, jenkins, "post = true",
          POSTING + f"comment_on_pull_requests = {str(opted_in).lower()}")
    job = jenkins.folder("vm", MULTIBRANCH).job(f"PR-{pull}", PIPELINE)
    for seed in 1, 2:
        job.build(console=console(crash(MARKING, seed)))
        bot.run("sync")
    comments = bot_comments(repository, pull)
    assert [repository.page_of(known) in comment for comment in comments] == [True] * opted_in


def test_an_issue_gets_the_signatures_of_the_build_that_it_links(
        bot, github, repository, jenkins, known):
    grinder, secret = jenkins.job("Grinder"), jenkins.job("Embargoed")
    secret.restricted = True
    builds = [job.build(console=console(crash(MARKING, 1))) for job in (grinder, secret)]
    start(bot, github, jenkins, "post = true", 'jobs = {"Test_*"}')
    linking, prying = [repository.open_issue("It failed", f"See {build.url}console.")
                       for build in builds]
    bot.run("sync")

    reports = bot.reports()
    assert top_frames(reports[f"acme/vm#{linking}"]["attachments"][0]) == [site(MARKING)]
    [comment] = bot_comments(repository, linking)
    assert repository.page_of(known) in comment
    assert "attachments" not in reports[f"acme/vm#{prying}"]


def test_a_flood_of_builds_with_one_cause_makes_one_edit(bot, github, repository, jenkins, known):
    """They are more than the plugin reads in two polls."""
    repository.open_issue("Loops in an older build", f"```\n{crash(LOOPS, 1)}```", at=LONG_AGO)
    start(bot, github, jenkins, "post = true", 'project = "acme/vm"')
    issue = repository.open_issue("Loops", f"```\n{crash(LOOPS)}```")
    bot.run("sync")
    [before] = bot_comments(repository, issue)

    jobs = [jenkins.job(f"Test_{number}") for number in range(4)]
    for seed in range(120):
        jobs[seed % 4].build(console=console(crash(LOOPS, seed)))
    bot.run("sync")
    assert len(github.seen("PATCH")) == 1
    [after] = bot_comments(repository, issue)
    assert "120 occurrences" in after and after.splitlines()[:2] == before.splitlines()[:2]

    jobs[0].build(console=console(crash(LOOPS)))
    bot.run("sync")
    assert len(github.seen("PATCH")) == 1
