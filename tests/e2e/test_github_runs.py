"""What the plugin reads of GitHub Actions."""
import sqlite3
import time
from contextlib import closing

import pytest

from github_fixture import GitHub, Answer, Job, crash, refusal
from harness import wait_for

HOUR = 3600
JUNIT = """<testsuite name="ParserTest" tests="1" failures="1">
<testcase classname="example.ParserTest" name="emptyHeader">
<failure message="expected 1" type="java.lang.AssertionError">java.lang.AssertionError: expected 1
\tat example.ParserTest.emptyHeader(ParserTest.java:12)</failure></testcase></testsuite>"""


def failing(name="linux", failure="Known", **more):
    return Job(name, crash(failure, fenced=False), **more)


def builds(bot):
    return [report for report in bot.reports().values() if report.get("kind") == "build"]


def summary(bot):
    return sorted((build["job"], build.get("attempt", 1), build.get("result", "failed"))
                  for build in builds(bot))


def frames(report):
    return [signature["frames"][0] for piece in report.get("attachments", [])
            for signature in piece["signatures"] if signature.get("frames")]


@pytest.fixture
def watching(bot, github, repository):
    """A bot that has made its first pass, and is not running."""
    github.configure(bot, 'workflows = {"CI"}')
    bot.run("sync")
    github.requests.clear()
    return bot


def test_each_job_that_passed_or_failed_is_a_build(watching, github, repository):
    run = github.actions.run(repository, [
        failing("test (linux)", runner="rack-7", labels=["self-hosted", "linux", "x64"]),
        Job("test (mac)"), Job("test (windows)", "Interrupted", "cancelled"),
        Job("deploy", conclusion="skipped"), Job("slow", conclusion="timed_out")])
    github.actions.run(repository, [failing("spelling")], workflow="Docs")
    watching.run("sync")
    assert summary(watching) == [("ci / slow", 1, "failed"), ("ci / test (linux)", 1, "failed"),
                                 ("ci / test (mac)", 1, "passed")]
    failed, passed = (watching.reports()[f"acme/vm/actions/runs/{run.id}/job/{job.id}"]
                      for job in run.jobs[:2])
    assert failed.items() >= {
        "project": "acme/vm", "branch": "main", "commit": run.sha, "machine": "rack-7",
        "platform": "linux x64", "url": f"{run.page}/job/{run.jobs[0].id}"}.items()
    assert frames(failed) == ["KnownTable::find_known"]
    assert not {"machine", "attachments", "body"} & passed.keys()

    github.requests.clear()
    watching.run("sync")
    assert [request.status for request in github.seen("/actions/")] == [304]


def test_attempts_and_runs_that_end_out_of_order_are_each_read_once(watching, github, repository):
    github.rest.max_page_size = 3
    slow = github.actions.start(repository, at=time.time() - HOUR)
    first = github.actions.run(repository, [failing(), Job("mac")], at=time.time() - 10)
    watching.run("sync")
    github.actions.rerun(first, [failing()])
    github.actions.rerun(first, [Job("linux")])
    watching.run("sync")
    for index in range(7):
        github.actions.run(repository, [Job("docs")], workflow="Docs", at=time.time() - 600 - index)
    github.actions.finish(slow, [Job("slow")])
    watching.run("sync")
    assert summary(watching) == [
        ("ci / linux", 1, "failed"), ("ci / linux", 2, "failed"), ("ci / linux", 3, "passed"),
        ("ci / mac", 1, "passed"), ("ci / slow", 1, "passed")]
    assert github.seen(f"/runs/{slow.id}$")
    assert [len(github.seen(f"/{job.id}/logs$")) for job in first.jobs
            if job.conclusion == "failure"] == [1, 1]


def test_the_rerun_of_an_older_run_is_found_within_the_hour(bot, github, repository):
    github.rest.max_page_size = 2
    old, *_ = [github.actions.run(repository, [failing()], at=time.time() - hours * HOUR)
               for hours in (50, 40, 30, 20)]
    github.configure(bot, 'workflows = {"*"}')
    bot.run("sync")
    github.actions.rerun(old, [Job("linux")])
    bot.run("sync")
    assert len(builds(bot)) == 4
    with closing(sqlite3.connect(bot.database)) as database, database:
        database.execute("UPDATE cursors SET value = json_set(value, '$.swept', ?)"
                         " WHERE key = 'acme/vm runs'", [int(time.time()) - HOUR])
    bot.run("sync")
    assert ("ci / linux", 2, "passed") in summary(bot)


def test_pull_requests_are_found_from_forks_and_after_a_push(watching, github, repository):
    actions = github.actions
    own = repository.open_pull("Own", ["a.c"], base="release")
    forked = repository.open_pull("Forked", ["b.c"], "stranger", fork=True)
    repository.pulls[forked].branch = "main"
    runs = [actions.run(repository, [failing()], pull=number) for number in (own, forked)]
    repository.push(own)
    repository.pulls[forked].head = repository.commits.add("Rewritten", branch="elsewhere")
    orphan = actions.run(repository, [failing()], pull=forked)

    def lose_the_fork(request):
        answer = github.answer_normally(request)
        listed = Answer(200, {"workflow_runs": [
            run.show() | ({"head_repository": None} if run is orphan else {})
            for run in reversed(actions.runs.values())]})
        return listed if answer.status == 200 else answer
    github.fault("/actions/runs$", lose_the_fork, times=-1)
    watching.run("sync")
    keys = "pull_request", "branch", "commit", "fork", "files"
    assert [[build.get(key) for key in keys] for build in sorted(
        builds(watching), key=lambda build: build["id"])] == [
        [f"acme/vm#{own}", "release", runs[0].sha, None, ["a.c"]],
        [f"acme/vm#{forked}", "main", runs[1].sha, True, ["b.c"]],
        [None, None, orphan.sha, True, None]]


def test_an_artifact_goes_to_the_job_that_made_it(watching, github, repository):
    github.actions.run(repository, [
        Job("test (linux, 17)", "Tests failed", artifacts={"binaries": {"a.log": "Nothing"}}),
        Job("test (linux, 21)", "Tests failed",
            artifacts={"JUnit-linux-21": {"TEST-ParserTest.xml": JUNIT}}),
        Job("test (mac, 21)", artifacts={"junit-mac-21": {"TEST-ParserTest.xml": "<testsuite/>"}})])
    watching.run("sync")
    assert [build["job"] for build in builds(watching) if "emptyHeader" in str(build)] \
        == ["ci / test (linux, 21)"]
    assert len(github.seen("/zip$")) == 1


def test_a_line_that_the_last_pass_had_too_is_not_the_cause(watching, github, repository):
    noise, cause = "ERROR: cannot warm the cache, going on", "ERROR: the manifest lacks a licence"
    github.actions.run(repository, [Job("package", noise, "success")], at=time.time() - 20)
    pull = repository.open_pull("Try", ["a.c"], fork=True)
    stranger = github.actions.run(repository, [Job("package", cause, "success")], pull=pull,
                                  at=time.time() - 10)
    for _ in range(2):
        github.actions.run(repository, [Job("package", f"{cause}\n{noise}")])
    watching.run("sync")
    signatures = [str(piece["signatures"]) for build in builds(watching)
                  for piece in build.get("attachments", [])]
    assert [("licence" in text, "cache" in text) for text in signatures] == [(True, False)] * 2
    assert len(github.seen("/logs$")) == 3 and not github.seen(f"/{stranger.jobs[0].id}/logs")


def test_a_failure_with_no_log_is_still_a_failure(watching, github, repository):
    github.actions.run(repository, [failing("old", expired=True), Job("gone", lost=True)])
    watching.run("sync")
    bodies = {build["job"]: build["body"] for build in builds(watching)}
    assert "log has expired" in bodies["ci / old"] and "lost communication" in bodies["ci / gone"]


def test_a_log_that_fails_is_tried_again_and_nothing_is_half_stored(watching, github, repository):
    run = github.actions.run(repository, [Job("mac"), failing("linux"), failing("arm", "Other")])
    seen_meanwhile = []

    def fail(_):
        seen_meanwhile.append(builds(watching))
        return refusal(503)
    github.fault(f"/storage/{run.jobs[2].id}", fail)
    watching.run("sync")
    assert seen_meanwhile == [[]]
    assert sorted(sum(map(frames, builds(watching)), [])) \
        == ["KnownTable::find_known", "OtherTable::find_other"]


def test_a_run_that_cannot_be_read_holds_up_no_other_and_stays_owed(watching, github, repository):
    broken = github.actions.run(repository, [Job("broken")], at=time.time() - 20)
    logless = github.actions.run(repository, [failing("logless")], at=time.time() - 10)
    github.fault(f"/runs/{broken.id}/jobs$", refusal(403), times=-1)
    github.fault(f"/storage/{logless.jobs[0].id}", refusal(503), times=-1)
    for _ in range(4):
        watching.run("sync", status=1)
    watching.run("sync", status=None)
    assert [build["body"] for build in builds(watching)] == ["The log could not be read.\n"]
    github.faults.clear()
    watching.run("sync")
    assert len(builds(watching)) == 2


def test_storage_on_another_host_must_be_allowed_and_gets_no_token(bot, github, repository):
    storage = GitHub()
    try:
        storage.actions_routes.links = github.actions_routes.links
        github.actions_routes.storage = f"{storage.web}/storage"
        github.actions.run(repository, [failing("first")])
        github.configure(bot, 'workflows = {"*"}')
        assert "attachment_hosts" in bot.run("sync").stderr and not storage.requests
        github.actions.run(repository, [failing("second")])
        github.configure(bot, f'workflows = {{"*"}}\nattachment_hosts = {{"{storage.web}"}}')
        bot.run("sync")
        assert [build["job"] for build in builds(bot) if frames(build)] == ["ci / second"]
        assert ["authorization" in request.headers for request in storage.requests] == [False]
    finally:
        storage.close()


def test_a_full_matrix_is_read_whole_and_leaves_a_tenth_of_the_quota(watching, github, repository):
    github.limit, github.used = 1000, 850
    github.actions.run(repository, [failing(f"cell {index}") for index in range(256)])
    watching.run("sync")
    stored = builds(watching)
    assert len(stored) == 256 and 30 < sum(1 for build in stored if frames(build)) < 50
    assert github.used <= 905

    github.actions.run(repository, [Job("waiting")])
    assert "the quota is nearly spent" in watching.run("sync").stderr
    github.used = 0
    watching.run("sync")
    assert len(builds(watching)) == 257


def test_the_history_goes_back_run_days_and_is_backlog(bot, github, repository):
    github.rest.max_page_size = 30
    for hours in range(90, 0, -1):
        github.actions.run(repository, [failing() if hours == 5 else Job("linux")],
                           at=time.time() - (hours - 0.5) * HOUR)
    github.configure(bot, 'workflows = {"ci.yml"}\nrun_days = 2\npost = true\nfile_issues = true')
    assert "48 workflow runs" in bot.run("sync").stderr
    assert len(builds(bot)) == len(github.seen("/jobs$")) == 48 and not github.writes()
    github.configure(bot, 'workflows = {"ci.yml"}\nrun_days = 3')
    bot.run("sync")
    assert len(builds(bot)) == len(github.seen("/jobs$")) == 72


def test_a_run_from_a_webhook_is_not_read_again_by_the_poll(bot, github, repository):
    github.configure(bot, 'workflows = {"*"}\npoll_seconds = 3600')
    github.serve(bot)
    github.actions.run(repository, [failing()])
    wait_for(lambda: builds(bot), "the build")
    bot.stop()
    bot.run("sync")
    assert len(github.seen("/jobs$")) == 1


def test_an_issue_that_links_a_run_gets_its_signatures_unless_private(bot, github, repository):
    vault = github.create("acme/vault", private=True)
    secret = github.actions.run(vault, [failing(failure="Hidden")])
    run = github.actions.run(repository, [failing(), failing("mac", "Other"), Job("arm")])
    whole, one, leak = (repository.open_issue("Red", f"See {address}.") for address in [
        run.page, f"{run.page}/job/{run.jobs[1].id}#step:3:14", secret.page])
    github.configure(bot)
    bot.run("sync")
    reports = bot.reports()
    assert [sorted(frames(reports[f"acme/vm#{number}"])) for number in (whole, one, leak)] == [
        ["KnownTable::find_known", "OtherTable::find_other"], ["OtherTable::find_other"], []]
    assert not github.seen("/vault/actions") and not builds(bot)


def test_a_private_repositorys_runs_are_private(bot, github):
    github.actions.run(github.create("acme/vault", private=True), [failing(), Job("mac")])
    github.configure(bot, 'workflows = {"*"}')
    bot.run("sync")
    assert [build["private"] for build in builds(bot)] == [True, True]


def test_runs_that_cannot_be_read_are_named_and_hold_up_nothing(bot, github, repository):
    github.actions.run(repository, [Job("linux")])
    github.configure(bot, 'workflows = {"Nightly"}')
    bot.run("sync")
    assert "`workflows` fits none" in bot.run("sync").stderr
    github.fault("/actions/", refusal(403, "Resource not accessible by integration"), times=-1)
    number = repository.open_issue("Still read")
    assert "let the token read Actions" in bot.run("sync").stderr
    assert f"acme/vm#{number}" in bot.reports()
    assert "403" in bot.run("check", status=1).stdout + bot.run("check", status=1).stderr
