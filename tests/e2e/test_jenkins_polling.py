"""Which builds the Jenkins plugin finds, and what it reads from them."""
import gzip
import json
import urllib.error
import urllib.request

import pytest

from crashes import LINKING, LOOPS, MARKING, console, crash, site, top_frames
from harness import wait_for
from jenkins_stand_in import MATRIX, MULTIBRANCH, PIPELINE, case, failed_builds
from loopback import LOGIN_PAGE, NOT_FOUND, SERVER_ERROR, Reply, basic

DAY = 86400


def sync(bot):
    bot.run("sync")
    return failed_builds(bot)


def attachments(report):
    return {attachment["name"]: attachment for attachment in report.get("attachments", [])}


def test_patterns_choose_jobs_in_folders_and_branches(bot, jenkins):
    release = jenkins.folder("release")
    branches = release.folder("vm", MULTIBRANCH)
    wanted = [jenkins.job("Test_gc").build("UNSTABLE"),
              jenkins.folder("Test_all").job("with space").build(),
              branches.job("feature%2Fx", PIPELINE).build()]
    jenkins.job("Deploy").build()
    branches.job("main", PIPELINE).build()
    jenkins.folder("unrelated").job("Test_gc").build()
    for result in "SUCCESS", "ABORTED", "NOT_BUILT":
        wanted[0].job.build(result)
    bot.configure(jenkins.section('jobs = {"Test_*", "release/*/feature*"}'))

    reports = sync(bot)
    assert set(reports) == {build.url for build in wanted}
    assert wanted[2].url.endswith("job/feature%252Fx/1/")
    assert not jenkins.calls_to("unrelated|Deploy")
    assert "3 jobs to watch" in bot.run("check").stdout


def test_each_failed_run_of_a_matrix_is_a_build(bot, jenkins):
    job = jenkins.job("matrix", MATRIX)
    stale = job.build(age=DAY).run("label=aix-ppc64")
    stale.job.builds[0].delete()
    parent = job.build()
    failed = parent.run("label=rhel9-s390x", console=console("make: *** Error 2"), machine="big-1")
    parent.run("label=win2022-x64", result="SUCCESS")
    parent.runs.append(stale)
    checkout_failed = job.build()
    bot.configure(jenkins.section())

    reports = sync(bot)
    assert set(reports) == {failed.url, checkout_failed.url}
    assert [reports[failed.url][key] for key in ("job", "platform", "machine")] == [
        "matrix/label=rhel9-s390x", "linux-s390x", "big-1"]


def test_no_build_is_missed(bot, jenkins):
    busy, empty, remade = jenkins.job("busy"), jenkins.job("empty"), jenkins.job("remade")
    slow = busy.build("FAILURE", building=True, age=60)
    remade.build("SUCCESS", age=60)
    expected = [busy.build(age=30), remade.build(age=50)]
    bot.configure(jenkins.section("history_builds = 5"))
    assert set(sync(bot)) == {build.url for build in expected}

    slow.finish("FAILURE")
    expected += [slow, empty.build(), jenkins.job("remade").build()]
    during_downtime = [busy.build("SUCCESS" if number % 20 else "FAILURE") for number in range(230)]
    expected += during_downtime[::20]
    late_job = jenkins.job("late")
    expected += [late_job.build() for _ in range(7)]
    assert set(sync(bot)) == {build.url for build in expected}

    jenkins.calls.clear()
    bot.run("sync")
    assert [call.path for call in jenkins.calls] == ["api/json"]


def test_the_first_poll_reads_a_limited_history(bot, jenkins):
    job = jenkins.job("old")
    builds = [job.build(age=DAY - number) for number in range(120)]
    bot.configure(jenkins.section("history_builds = 3"))
    assert set(sync(bot)) == {build.url for build in builds[-3:]}


def test_reads_console_tests_artifacts_and_commit_range(bot, jenkins):
    job = jenkins.job("Test_jdk21_aarch64_linux", PIPELINE)
    product, library = "https://git.example.org/acme/vm.git", "https://git.example.org/ci/lib.git"
    job.build("SUCCESS", checkouts={product: "a" * 40, library: "1" * 40})
    job.build("ABORTED", checkouts={product: "b" * 40, library: "2" * 40})
    trace = ("java.lang.IllegalStateException: <closed> & \x1b[31mred\x1b[0m \x00 \ud83d\n"
             "\tat org.acme.Pool.take(Pool.java:41)\n"
             "\tat org.acme.PoolTest.drains(PoolTest.java:9)")
    build = job.build(
        "UNSTABLE", console(crash(MARKING)), checkouts={product: "c" * 40, library: "3" * 40},
        cases=[case("org.acme.PoolTest.drains", "REGRESSION", "closed", trace),
               case("org.acme.PoolTest.fills", "PASSED", stdout=crash(LINKING))],
        artifacts={"work/run 1/hs_err_pid7.log.gz": gzip.compress(crash(LOOPS).encode()),
                   "work/core.7": b"\x7fELF"})
    bot.configure(jenkins.section('project = "acme/vm"'))

    report = sync(bot)[build.url]
    assert {name: top_frames(part) for name, part in attachments(report).items()} == {
        "console": [site(MARKING)], "test report": ["org.acme.Pool.take"],
        "hs_err_pid7.log.gz": [site(LOOPS)]}
    assert "drains" in attachments(report)["test report"]["signatures"][0]["test"]
    assert report["commit_range"] == f"{'a' * 40}..{'c' * 40}"
    assert (report["project"], report["platform"]) == ("acme/vm", "linux-aarch64")
    assert not jenkins.calls_to("core")


def test_change_sets_give_the_range_when_there_is_no_checkout(bot, jenkins):
    job = jenkins.job("plain")
    job.build("SUCCESS")
    after_empty = job.build(commits=["b1", "b2"])
    job.build("SUCCESS", commits=["c1", "c2"])
    job.build("ABORTED", commits=["d1"])
    later = job.build(commits=["e1"])
    bot.configure(jenkins.section())
    reports = sync(bot)
    assert [reports[build.url]["commit_range"] for build in (after_empty, later)] == [
        "b1^..b2", "c2..e1"]


def test_bad_replies_are_logged_once_and_lose_nothing_else(bot, jenkins):
    job = jenkins.job("gc")
    deleted, no_report, login, login_console, broken_report, fine = [
        job.build(console=console(crash(seed=seed)), cases=None if seed == 1 else [])
        for seed in range(6)]
    elsewhere = jenkins.job("other").build()
    jenkins.faults = {f"{deleted.path}": NOT_FOUND, f"{login.path}api": LOGIN_PAGE,
                      f"{login_console.path}console": LOGIN_PAGE,
                      f"{broken_report.path}testReport": SERVER_ERROR}
    bot.configure(jenkins.section())

    log = bot.run("sync").stderr + bot.run("sync").stderr
    for build in deleted, no_report, login, login_console, broken_report:
        assert log.count(build.url) == 1, log
    assert "login page" in log
    assert set(bot.reports()) == {no_report.url, fine.url, elsewhere.url}

    jenkins.faults = {}
    reports = sync(bot)
    assert deleted.url not in reports
    for build in login, login_console, broken_report:
        assert top_frames(attachments(reports[build.url])["console"]) == [site(MARKING)]


def test_a_part_that_never_arrives_is_done_without(bot, jenkins):
    build = jenkins.job("gc").build(console=console(crash()))
    jenkins.faults = {"testReport": SERVER_ERROR}
    bot.configure(jenkins.section())
    for _ in range(3):
        bot.run("sync")
    assert list(attachments(sync(bot)[build.url])) == ["console"]


def test_a_broken_job_does_not_hold_up_the_others(bot, jenkins):
    broken, fine = jenkins.job("broken").build(), jenkins.job("fine").build()
    jenkins.faults = {"broken/api": Reply('{"builds": [')}
    bot.configure(jenkins.section())
    assert f"{jenkins.url}job/broken/api/json" in bot.run("sync").stderr
    assert set(bot.reports()) == {fine.url}
    jenkins.faults = {}
    assert set(sync(bot)) == {fine.url, broken.url}


@pytest.mark.parametrize("reply, cause", [(LOGIN_PAGE, "login page"),
                                          (Reply(status=401), "check the credentials")])
def test_a_server_that_wants_a_login_fails_clearly(bot, jenkins, reply, cause):
    jenkins.faults = {"": reply}
    bot.configure(jenkins.section())
    for command in "check", "sync":
        result = bot.run(command, status=1)
        assert (result.stdout + result.stderr).count(f"{jenkins.url}api/json") == 1
        assert cause in result.stdout + result.stderr


def test_options_that_cannot_work_are_refused(bot, jenkins):
    bot.configure('jenkins "nightly" {\n url = "ci.example.org"\n}')
    assert "url must be an http or https address" in bot.run("check", status=1).stderr
    bot.configure(jenkins.section("history_builds = -1"))
    assert "history_builds must be from 0" in bot.run("check", status=1).stderr


def test_a_notification_is_a_hint_to_poll(bot, jenkins):
    job = jenkins.job("gc")
    bot.configure(jenkins.section('poll_seconds = 3600\n webhook_secret_env = "HOOK"'),
                  HOOK="notification-secret")
    hook = bot.serve() + "/hooks/nightly"
    wait_for(lambda: jenkins.calls, "the first poll")

    def notify(url, build, **headers):
        body = {"name": "gc", "build": {"url": build.path, "phase": "FINALIZED",
                                        "full_url": "ignored", "status": "SUCCESS"}}
        try:
            request = urllib.request.Request(url, json.dumps(body).encode(), headers)
            return urllib.request.urlopen(request).status
        except urllib.error.HTTPError as error:
            return error.code

    first = job.build()
    assert notify(hook, first) == notify(f"{hook}?token=wrong", first) == 401
    assert notify(f"{hook}?token=notification-secret", first) // 100 == 2
    wait_for(lambda: jenkins.calls_to(f"{first.path}testReport"), "the first build")
    second = job.build()
    assert notify(hook, second, Authorization=basic("any", "notification-secret")) // 100 == 2
    wait_for(lambda: set(bot.reports()) == {first.url, second.url}, "both builds")


@pytest.mark.parametrize("page", ["job/team/job/gc/1/consoleFull",
                                  "view/All/job/team/job/gc/1/testReport/(root)/x/",
                                  "blue/organizations/jenkins/team%2Fgc/detail/gc/1/pipeline"])
def test_triage_takes_any_page_of_a_build(bot, jenkins, page):
    build = jenkins.folder("team").job("gc").build(console=console(crash()))
    bot.configure(jenkins.section())
    [triage] = bot.json_lines("triage", "--json", jenkins.url + page)
    assert (triage["id"], top_frames(triage)) == (build.url, [site(MARKING)])
