"""An issue that names a test only in its title is matched with that test's logs."""
from failure_history import History

GO_CHECK = "--- FAIL: TestSeals (0.01s)\n    seal_test.go:12: got 3 pages, want 4\n"
JUNIT = ("org.shop.{}.testClose -- Time elapsed: 0.1 s <<< ERROR!\n"
         "java.lang.IllegalStateException: the till is open\n"
         "\tat org.shop.Till.close(Till.java:9)\n")
# A bare verdict is generic, so it is related and no more.
CASES = {
    "Intermittent failure in TestDeepChains": ("--- FAIL: TestDeepChains (0.01s)\n", "related"),
    "TestSeals failed on Windows": (GO_CHECK, "duplicate"),
    "Ledger.Balances fails": ("[ RUN      ] Ledger.Balances\nledger_test.cc:12: Failure\n"
                              "Value of: even\n[  FAILED  ] Ledger.Balances\n", "duplicate"),
    "TillTest.testClose is flaky": (JUNIT.format("TillTest"), "duplicate"),
    "test_foo_bar times out": ("FAILED tests/test_cart.py::test_foo_bar - assert 1 == 2\n",
                               "related"),
}


def linked(triage):
    return [(match["id"], match["verdict"]) for match in triage["matches"] if match["verdict"]]


def test_a_title_matches_the_log_of_its_test(bot):
    history = History()
    issues = [history.issue(title=title, body="") for title in CASES]
    runs = [history.run(log) for log, _ in CASES.values()]
    triage = history.replay(bot)
    for issue, run, (_, verdict) in zip(issues, runs, CASES.values()):
        assert linked(triage(run)) == [(issue["id"], verdict)], issue["title"]


def test_a_method_of_another_class_is_another_test(bot):
    history = History()
    history.issue(title="TillTest.testClose is flaky", body="")
    run = history.run(JUNIT.format("DoorTest"))
    assert not linked(history.replay(bot)(run))


def test_ordinary_titles_give_no_signature(bot):
    history = History()
    issues = [history.issue(title=title, body="") for title in (
        "File.Copy fails on a network share", "Speed up TestDeepChains", "Tests fail on Windows",
        "TestNG fails to start", "The build fails in test_helpers.c", "Program.cs fails",
        "TestSeals does not fail when it should")]
    triage = history.replay(bot)
    assert [issue["title"] for issue in issues if triage(issue)["signatures"]] == []


def test_a_title_alone_excuses_no_author(bot):
    history = History()
    history.issue(title="TestSeals is flaky", body="")
    first = history.pull(GO_CHECK)
    history.run(GO_CHECK)
    later = history.pull(GO_CHECK, number=901)
    failure = history.failures(bot)
    assert (failure(first)["blame"], failure(later)["blame"]) == ("new", "known")
