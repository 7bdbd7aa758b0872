"""A failure's state, flakiness and range, and whose fault it is in a pull request."""
from crashes import LINKING, LOOPS, MARKING
from failure_history import History

FULL_DISK = "cp: error writing 'out/libvm.so': No space left on device\nmake: *** [install] Error 1"


def test_a_failure_is_new_known_fixed_and_back(bot):
    history = History()
    good = history.run()
    first, second = history.run(MARKING), history.run(MARKING)
    issue = history.issue()
    known = history.run(MARKING)
    history.close(issue)
    healed = history.run()
    old_commit = history.run(MARKING, commit=known["commit"], attempt=2)
    other_branch = history.run(MARKING, branch="release-1")
    back = history.run(MARKING)
    failure = history.failures(bot)

    lines = [first, second, issue, known, old_commit, other_branch, back]
    assert len({failure(line)["id"] for line in lines}) == 1
    assert [failure(line)["occurrences"] for line in lines] == [1, 2, 3, 4, 5, 6, 7]
    assert [failure(line)["state"] for line in lines] == [
        "new", "new", "new", "known", "fixed", "fixed", "regressed"]
    assert failure(first)["issue"] is None and failure(back)["issue"] == issue["id"]
    assert failure(known)["since"] == first["id"] and not failure(back)["flaky"]
    assert failure(known)["commit_range"] == f"{good['commit']}..{first['commit']}"
    assert failure(back)["commit_range"] == f"{healed['commit']}..{back['commit']}"


def test_versions_say_whether_a_report_has_the_fix(bot):
    history = History()
    issue = history.issue()
    history.close(issue, fix_versions=["21.0.5"])
    older = history.issue(version="21.0.4")
    history.close(older, "duplicate", duplicate_of=issue["id"])
    newer = history.issue(version="21.0.6")
    triage = history.replay(bot)
    assert [(triage(line)["failures"][0]["state"], triage(line)["matches"][0]["verdict"])
            for line in (older, newer)] == [("fixed", "duplicate"), ("regressed", "related")]


def test_an_issue_closed_with_no_fix_has_no_regression(bot):
    history = History()
    history.close(history.issue(), "rejected")
    again = history.run(MARKING)
    assert history.failures(bot)(again)["state"] == "fixed"


def test_only_an_issue_about_a_failure_is_its_issue(bot):
    history = History()
    body = history.issue()["body"]
    history.lines.clear()
    history.issue(LOOPS, comments=[{"author": "bystander", "body": body}])
    pasted = history.run(MARKING)
    vague = history.issue(None)
    vague["comments"] = [{"author": vague["author"], "body": body}]
    added = history.run(MARKING)
    failure = history.failures(bot)
    assert (failure(pasted)["issue"], failure(added)["issue"]) == (None, vague["id"])
    assert history.replay(bot)(pasted)["matches"][0]["verdict"] == "related"


def test_flaky_needs_a_pass_on_the_same_commit_or_blips(bot):
    history = History()
    retried = history.run(MARKING)
    history.run(commit=retried["commit"], attempt=2)
    after_retry = history.run(MARKING)
    blips = []
    for _ in range(3):
        blips.append(history.run(LOOPS, job="mac"))
        for _ in range(3):
            history.run(job="mac")
    for commit in ("aaaaaaa", "bbbbbbb", "ccccccc", "ddddddd"):
        for job in ("x64", "arm", "ppc"):
            failures = [] if commit == "ccccccc" else [LINKING]
            broken = history.run(*failures, commit=commit, job=job)
    failure = history.failures(bot)
    assert [failure(line)["flaky"] for line in (retried, after_retry)] == [False, True]
    assert [failure(line)["flaky"] for line in blips] == [False, False, True]
    assert (failure(blips[2])["failed_runs"], failure(blips[2])["runs"]) == (3, 9)
    assert not failure(broken)["flaky"]


def test_a_failure_is_confined_where_chance_does_not_explain_it(bot):
    history = History()
    failed = []
    for _ in range(6):
        failed.append(history.run(MARKING, machine="agent-3"))
        for machine in ("agent-1", "agent-2", "agent-4", "agent-5"):
            history.run(machine=machine)
        alone = history.run(LOOPS, job="mac", machine="the-only-mac")
    failure = history.failures(bot)
    assert "confined_to" not in failure(failed[1]) and "confined_to" not in failure(alone)
    assert failure(failed[-1])["confined_to"] == "agent-3"


def test_each_blame(bot):
    history = History()
    history.issue()
    flake = history.run(LINKING)
    history.run(commit=flake["commit"], attempt=2)
    history.run()
    own = history.pull(LOOPS)
    known, flaky, disk = history.pull(MARKING), history.pull(LINKING), history.pull(FULL_DISK)
    edits_workflow = history.pull(FULL_DISK, files=[".github/workflows/test.yml"])
    history.run(LOOPS)
    on_base = history.pull(LOOPS, number=901)
    other_job = history.pull(LOOPS, number=901, job="mac")
    history.run()
    mended = history.pull(LOOPS, number=902)
    failure = history.failures(bot)
    assert [failure(line)["blame"]
            for line in (own, known, flaky, disk, edits_workflow, on_base, other_job, mended)] == [
        "new", "known", "flaky", "infrastructure", "new", "on_base", "new", "new"]
    assert failure(own)["clean_runs"] == 2 and "blame" not in failure(flake)


def test_a_pull_request_is_not_excused_by_itself(bot):
    history = History()
    first = history.pull(MARKING)
    history.pull(commit=first["commit"], attempt=2)
    history.issue()
    again = history.pull(MARKING)
    other = history.pull(MARKING, number=901)
    failure = history.failures(bot)
    assert (failure(again)["blame"], failure(other)["blame"]) == ("new", "known")


def test_a_fork_is_no_evidence(bot):
    history = History()
    forked = history.pull(MARKING, fork=True)
    history.pull(commit=forked["commit"], attempt=2, fork=True)
    history.run(MARKING, fork=True)
    honest = history.pull(MARKING, number=901)
    failure = history.failures(bot)(honest)
    assert (failure["blame"], failure["flaky"]) == ("new", False)


def test_a_late_rerun_of_an_old_commit_is_not_the_base(bot):
    history = History()
    broken = history.run(MARKING)
    history.run()
    history.run(MARKING, commit=broken["commit"], attempt=2)
    pull = history.pull(MARKING)
    assert history.failures(bot)(pull)["blame"] == "new"


def test_a_flake_that_has_stopped_excuses_nobody(bot):
    history = History()
    for _ in range(12):
        history.run(MARKING)
        history.run()
    soon = history.pull(MARKING)
    for _ in range(100):
        history.run()
    late = history.pull(MARKING)
    failure = history.failures(bot)
    assert (failure(soon)["blame"], failure(late)["blame"]) == ("flaky", "new")


def test_another_assertion_of_a_flaky_test_is_not_excused(bot):
    def failed(line, message):
        return (f"--- FAIL: TestLedgerSeals (0.02s)\n    ledger_test.go:{line}: {message}\n"
                "FAIL\nFAIL\texample.org/ledger\t0.4s")
    history = History()
    flake = history.run(failed(40, "the lease ran out after 30 ms"))
    history.run(commit=flake["commit"], attempt=2)
    alike = history.pull(failed(40, "the lease ran out after 45 ms"))
    other = history.pull(failed(52, "the lease has the wrong owner"), number=901)
    failure = history.failures(bot)
    assert (failure(alike)["blame"], failure(other)["blame"]) == ("flaky", "new")


def test_neither_a_vague_log_nor_the_authors_own_branch_excuses(bot):
    history = History()
    history.run()
    for _ in range(2):
        history.run(MARKING, branch="feature")
        history.run(branch="feature")
    own = history.pull(MARKING)
    history.run("make: *** [Makefile:4: all] Error 2")
    vague = history.pull("make: *** [Makefile:4: all] Error 2", number=901)
    failure = history.failures(bot)
    assert (failure(own)["blame"], failure(vague)["blame"]) == ("new", "new")


def test_a_fix_counts_from_where_and_when_it_landed(bot):
    history = History()
    issue = history.issue(fixed_by="acme/vm#50")
    history.run(commit="f1f1f1f", branch="fix-1")
    history.add(kind="change", id="acme/vm#49", commit="aaaaaaa")
    history.add(kind="change", id="acme/vm#50", commit="f1f1f1f", parent="aaaaaaa")
    history.close(issue)
    parent = history.run(MARKING, commit="aaaaaaa")
    elsewhere = history.run(MARKING, project="other/app")
    back = history.run(MARKING)
    failure = history.failures(bot)
    assert [failure(line)["state"] for line in (parent, elsewhere, back)] == [
        "fixed", "fixed", "regressed"]
