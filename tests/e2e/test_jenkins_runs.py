"""Jenkins builds as runs that passed or failed, and their change sets as changes."""
from crashes import LINKING, LOOPS, MARKING, console, crash, site, top_frames
from jenkins_stand_in import (MATRIX, MULTIBRANCH, PERSON, PIPELINE, TIME_LIMIT, Checkout, case,
                              change, failed_builds, pull_request_revision, suite)

PRODUCT = "https://git.example.org/acme/vm.git"
LIBRARY = "git@git.example.org:acme/runtime.git"


def sync(bot, jenkins):
    bot.configure(jenkins.section('project = "acme/vm"'))
    bot.run("sync")
    return bot.reports()


def facts(report, *keys):
    return tuple(report.get(key) for key in keys)


def test_passes_and_failures_have_their_branch_commit_and_attempt(bot, jenkins):
    job = jenkins.job("nightly")
    builds = [job.build(result, checkouts={PRODUCT: Checkout(commit, "release/21")}, age=age)
              for result, commit, age in [("SUCCESS", "a1", 900), ("FAILURE", "b2", 600),
                                          ("SUCCESS", "b2", 300)]]
    reports = sync(bot, jenkins)
    assert [facts(reports[build.url], "result", "job", "branch", "commit", "attempt", "machine")
            for build in builds] == [("passed", "nightly", "release/21", "a1", 1, "agent-1"),
                                     ("failed", "nightly", "release/21", "b2", 1, "agent-1"),
                                     ("passed", "nightly", "release/21", "b2", 2, "agent-1")]
    assert "attachments" not in reports[builds[0].url]
    assert not jenkins.calls_to(f"{builds[2].path}console")


def test_a_multibranch_job_has_one_name_on_every_branch_and_pull_request(bot, jenkins):
    folder = jenkins.folder("vm", MULTIBRANCH)
    builds = [
        folder.job("feature%2Fx", PIPELINE).build("SUCCESS", checkouts={PRODUCT: "f1"}),
        folder.job("PR-7", PIPELINE).build(revision=pull_request_revision("c7", "main", False)),
        folder.job("PR-8", PIPELINE).build(revision=pull_request_revision("c8", "v2", True),
                                           commits=["c8"]),
        folder.job("PR-9", PIPELINE).build(checkouts={PRODUCT: Checkout("c9", "PR-9")})]
    reports = sync(bot, jenkins)
    assert set(reports) == {build.url for build in builds}
    assert [facts(reports[build.url], "job", "branch", "commit", "pull_request", "fork")
            for build in builds] == [("vm", "feature/x", "f1", None, None),
                                     ("vm", "main", "c7", "acme/vm#7", None),
                                     ("vm", "v2", "c8", "acme/vm#8", True),
                                     ("vm", None, "c9", "acme/vm#9", True)]


def test_the_pull_request_builder_names_the_head_base_and_origin(bot, jenkins):
    job = jenkins.job("pulls")
    builds = [job.build(result, checkouts={PRODUCT: f"merge{number}"}, parameters={
        "ghprbPullLink": f"https://github.com/acme/vm/pull/{number}", "ghprbTargetBranch": "main",
        "ghprbActualCommit": f"head{number}", "ghprbGhRepository": "acme/vm",
        "ghprbAuthorRepoGitUrl": f"https://github.com/{owner}/vm.git"})
        for result, number, owner in [("SUCCESS", 3, "acme"), ("FAILURE", 4, "stranger")]]
    reports = sync(bot, jenkins)
    assert [facts(reports[build.url], "pull_request", "commit", "branch", "fork", "commit_range")
            for build in builds] == [("acme/vm#3", "head3", "main", None, None),
                                     ("acme/vm#4", "head4", "main", True, None)]
    assert not jenkins.calls_to(f"{builds[0].path}console")


def test_a_merge_builds_range_names_the_commits_that_were_fetched(bot, jenkins):
    job = jenkins.folder("vm", MULTIBRANCH).job("PR-5", PIPELINE)
    job.build("SUCCESS", checkouts={PRODUCT: Checkout("a1", "PR-5", merged="local1")})
    build = job.build(checkouts={PRODUCT: Checkout("b2", "PR-5", merged="local2")})
    assert facts(sync(bot, jenkins)[build.url], "commit_range", "commit") == ("a1..b2", "b2")


def test_each_cell_of_a_matrix_passes_or_fails_on_its_own(bot, jenkins):
    parent = jenkins.job("matrix", MATRIX).build(checkouts={PRODUCT: "a1"})
    runs = [parent.run("os=linux", result="SUCCESS"), parent.run("os=aix")]
    parent.run("os=mac", result="ABORTED", aborted_by=PERSON)
    reports = sync(bot, jenkins)
    assert {id: facts(report, "job", "result", "commit") for id, report in reports.items()} == {
        runs[0].url: ("matrix/os=linux", "passed", "a1"),
        runs[1].url: ("matrix/os=aix", "failed", "a1")}


def test_a_time_limit_is_a_failure_and_a_persons_abort_is_not(bot, jenkins):
    pipeline, freestyle = jenkins.job("pipeline", PIPELINE), jenkins.job("freestyle")
    step = "+ make test\nCancelling nested steps due to timeout\nTimeout has been exceeded\n"
    plugin = "+ make test\nBuild timed out (after 90 minutes). Marking the build as aborted.\n"
    timed_out = [pipeline.build("ABORTED", step, aborted_by=TIME_LIMIT),
                 freestyle.build("ABORTED", plugin + "Build was aborted\nFinished: ABORTED\n")]
    by_person = pipeline.build("ABORTED", step + crash(), aborted_by=PERSON)
    freestyle.build("ABORTED", f"{crash()}Build was aborted\nAborted by admin\n")
    reports = sync(bot, jenkins)
    assert set(reports) == {build.url for build in timed_out}
    for report in reports.values():
        assert report["attachments"][0]["signatures"][0]["kind"] == "timeout"
    assert not jenkins.calls_to(f"{by_person.path}console")


def test_a_line_that_the_last_pass_also_has_is_not_the_cause(bot, jenkins):
    usual = "error: the ledger of the spare shard does not open"
    cause = "error: the accounts are off by a penny"
    lines = ["Started by timer", "+ ./audit.sh", usual, "Closing the shards", cause]
    known, unknown = jenkins.job("with-a-pass"), jenkins.job("with-none")
    good = known.build("SUCCESS", "\n".join([*lines[:-1], "Finished: SUCCESS\n"]))
    failing = "\n".join([*lines, "Finished: FAILURE\n"])
    builds = [known.build(console=failing), unknown.build(console=failing)]
    sync(bot, jenkins)
    builds.append(known.build(console=failing))
    reports = sync(bot, jenkins)
    guesses = [reports[build.url]["attachments"][0]["signatures"][0] for build in builds]
    assert [guess["log_line"] for guess in guesses] == [5, 3, 5]
    assert len(jenkins.calls_to(f"{good.path}console")) == 1


def test_a_suites_output_is_read_once_and_is_no_cases_own(bot, jenkins):
    output = "progress\n" * 10000 + crash(MARKING)
    passing = [case(f"org.acme.PoolTest.case{number}", "PASSED") for number in range(250)]
    build = jenkins.job("ant").build("UNSTABLE", suites=[
        suite([case("org.acme.Quiet.passes", "PASSED")], "quiet", crash(LINKING)),
        suite([*passing, case("org.acme.PoolTest.drains", details="no answer"),
               case("org.acme.PoolTest.fills", stdout=crash(LOOPS))], "pool", output)])
    tests = sync(bot, jenkins)[build.url]["attachments"][1]
    assert sorted(top_frames(tests)) == [site(MARKING), site(LOOPS)]
    assert len(jenkins.calls_to("testReport")) == 4


def test_change_sets_become_a_chain_of_changes_for_each_repository(bot, jenkins):
    job = jenkins.job("nightly", PIPELINE)
    job.build("SUCCESS", checkouts={LIBRARY: "r0", PRODUCT: "p0"})
    job.build("ABORTED", checkouts={LIBRARY: "r1", PRODUCT: "p0"}, aborted_by=PERSON,
              change_sets=[[change("r1", "lib/io.c")]])
    job.build("NOT_BUILT")
    product = [change("p1", "gc/mark.cpp", "gc/mark.hpp", message="Drain sooner\n\nIt stalls."),
               change("p2", "docs/gc.md")]
    build = job.build(console=console(crash()), checkouts={LIBRARY: "r3", PRODUCT: "p2"},
                      change_sets=[product, [change("r2", "lib/net.c")], product])
    reports = sync(bot, jenkins)
    changes = {report["commit"]: report for report in reports.values()
               if report.get("kind") == "change"}
    assert {commit: each["parent"] for commit, each in changes.items()} == {
        "r1": "r0", "r2": "r1", "r3": "r2", "p1": "p0", "p2": "p1"}
    assert facts(changes["p1"], "id", "project", "title", "author", "files") == (
        "nightly:acme/vm@p1", "acme/vm", "Drain sooner", "gc-dev", ["gc/mark.cpp", "gc/mark.hpp"])
    assert "It stalls." in changes["p1"]["body"]
    assert changes["r2"]["id"] == "nightly:acme/runtime@r2" and "files" not in changes["r3"]
    assert failed_builds(bot)[build.url]["commit_range"] == "p0..p2 r0..r3"


def test_a_change_set_gives_the_suspect_of_a_new_crash(bot, jenkins):
    job = jenkins.job("nightly", PIPELINE)
    job.build("SUCCESS", checkouts={PRODUCT: "a" * 40}, age=900)
    paths = ["docs/index.md", "src/gc/g1/g1CMTask.cpp", "test/Hello.java", "make/Main.gmk"]
    changes = [change(str(number) * 40, path) for number, path in enumerate(paths, 1)]
    build = job.build(console=console(crash(MARKING)), checkouts={PRODUCT: "4" * 40},
                      change_sets=[changes])
    sync(bot, jenkins)
    [triage] = bot.json_lines("triage", "--json", build.url)
    assert triage["suspects"][0]["id"] == f"nightly:acme/vm@{'2' * 40}"
