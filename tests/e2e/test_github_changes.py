"""Merged changes, who fixed an issue, marked duplicates, and the commits of a failing range."""
import time

import pytest

from github_fixture import LONG_AGO, Answer, Job, bot_comments, crash, refusal, timestamp

DAY = 86400
GRAPHQL = "POST /api/graphql"
PATCH = "@@ -10,3 +10,3 @@ void Ledger::seal(int page)\n   check();\n-  old();\n+  flush();\n"


def changes(bot):
    return {name: report for name, report in bot.reports().items()
            if report.get("kind") == "change"}


@pytest.mark.parametrize("graphql", [
    "served", refusal(404), Answer(200, {"errors": [{"type": "RATE_LIMITED"}]})])
def test_merged_changes_are_read_with_or_without_graphql(bot, github, repository, graphql):
    repository.merge("Too old", ["a.c"], "jit-dev", at=timestamp(time.time() - 800 * DAY))
    merged_at = timestamp(time.time() - 700 * DAY)
    recent = repository.merge("Fix it", ["jit/a.c", "jit/b.c"], "jit-dev", "Fixes #1, not #77.",
                              merged_at, labels=["comp:jit"])
    repository.close_issue(1, at=merged_at, by=recent)
    repository.comment(recent, "Looks good", at=merged_at)
    repository.merge("Abandoned", ["c.c"], "jit-dev", pull_request={"merged_at": None})
    if graphql != "served":
        github.fault(GRAPHQL, graphql, times=-1)
    github.configure(bot)
    bot.run("sync")

    reports = bot.reports()
    assert reports.keys() == {"acme/vm#1", "acme/vm#3"}
    assert reports["acme/vm#3"].items() >= {
        "kind": "change", "files": ["jit/a.c", "jit/b.c"], "author": "jit-dev",
        "components": ["comp:jit"], "created_at": merged_at, "url": repository.page_of(3),
        "commit": repository.pulls[3].merge_commit}.items()
    assert "comments" not in reports["acme/vm#3"]
    assert reports["acme/vm#1"].items() >= {"fixed_by": "acme/vm#3", "resolution": "fixed",
                                            "title": "Crash in the known table"}.items()

    later = repository.merge("Another", ["gc/c.c"], "helper[bot]")
    bot.run("sync")
    assert changes(bot)[f"acme/vm#{later}"].items() >= {
        "files": ["gc/c.c"], "author": "helper[bot]", "bot": True}.items()
    assert len(github.seen("/pulls/3/files")) == (graphql != "served")


def test_what_closed_an_issue_is_read_and_forgotten_when_it_reopens(bot, github, repository):
    fix = repository.merge("An old fix", ["gc/heap.c"], "gc-dev", at="2021-01-01T00:00:00Z")
    by_pull, by_commit, repeat, by_hand = (repository.open_issue(title, at=LONG_AGO)
                                           for title in "ABCD")
    repository.close_issue(by_pull, by=fix)
    commit = repository.commits.add("Seal once\n\nFixes it.", {"ledger.cpp": PATCH}, "vm-dev")
    repository.close_issue(by_commit, by=commit)
    repository.close_issue(repeat, "duplicate", original=1)
    repository.close_issue(by_hand)
    github.configure(bot)
    bot.run("sync")

    reports = bot.reports()
    fixes = [reports[reports[f"acme/vm#{number}"]["fixed_by"]] for number in (by_pull, by_commit)]
    assert [(change["author"], change["files"]) for change in fixes] \
        == [("gc-dev", ["gc/heap.c"]), ("vm-dev", ["ledger.cpp"])]
    assert reports[f"acme/vm#{repeat}"]["duplicate_of"] == "acme/vm#1"
    assert "fixed_by" not in reports[f"acme/vm#{by_hand}"]

    for number in by_pull, repeat:
        repository.reopen_issue(number)
    bot.run("sync")
    reports = bot.reports()
    assert not any({"fixed_by", "duplicate_of"} & reports[f"acme/vm#{number}"].keys()
                   for number in (by_pull, repeat))


def test_the_audit_reads_closings_that_were_missed_and_only_once(bot, github, repository):
    repeat = repository.open_issue("Repeat", at=LONG_AGO)
    repository.close_issue(repeat, "duplicate", LONG_AGO, original=1)
    github.fault(GRAPHQL, refusal(404), times=-1)
    github.configure(bot, "audit_seconds = 0\nchange_days = 0")
    bot.run("sync")
    github.faults.clear()
    github.requests.clear()
    bot.run("sync")
    bot.run("sync")
    assert bot.reports()[f"acme/vm#{repeat}"]["duplicate_of"] == "acme/vm#1"
    assert len(github.seen(GRAPHQL)) == 1


def test_a_query_that_times_out_is_asked_again_for_less(bot, github, repository):
    for index in range(30):
        repository.merge(f"Change {index}", [f"{index}.c"], "jit-dev")
    github.fault(GRAPHQL, refusal(502, "This may be the result of a timeout"))
    github.configure(bot)
    bot.run("sync")
    assert [request.json()["variables"]["first"] for request in github.seen(GRAPHQL)][:3] \
        == [50, 12, 50]
    assert len(changes(bot)) == 30 and not github.seen("/files$")


def test_a_failed_run_brings_the_first_parent_commits_since_the_last_pass(bot, github, repository):
    commits, actions = repository.commits, github.actions
    good = actions.run(repository, [Job("linux")], at=time.time() - 500).sha
    pushed = commits.add("Seal earlier\n\nIt is quicker.", {"vm/ledger.cpp": PATCH}, "vm-dev")
    side = commits.add("Work on the side", ["side.c"], branch="side")
    squashed = repository.merge("Tidy", {"vm/tidy.cpp": PATCH.replace("seal", "tidy")}, "jit-dev")
    merge = commits.add("Merge side", ["side.c"], parents=[commits.tips["main"], side])
    actions.run(repository, [Job("linux", crash("Known", fenced=False))], at=time.time() - 400)
    github.configure(bot, 'workflows = {"CI"}')
    bot.run("sync")

    by_commit = {change["commit"]: change for change in changes(bot).values()}
    squash = repository.pulls[squashed].merge_commit
    assert {commit: change["parent"] for commit, change in by_commit.items()} \
        == {merge: squash, squash: pushed, pushed: good}
    assert by_commit[pushed].items() >= {
        "id": f"acme/vm@{pushed[:12]}", "title": "Seal earlier", "body": "It is quicker.",
        "author": "vm-dev", "files": ["vm/ledger.cpp"], "functions": ["seal"]}.items()
    assert (by_commit[squash]["id"], by_commit[squash]["functions"]) \
        == (f"acme/vm#{squashed}", ["tidy"])

    github.requests.clear()
    later = commits.add("Still red", ["later.c"])
    actions.run(repository, [Job("linux", crash("Known", fenced=False))])
    bot.run("sync")
    assert {request.path.split("/")[7] for request in github.seen("/commits/")} == {later}


@pytest.mark.parametrize("linked", [True, False])
def test_a_range_in_an_issue_gives_a_suspect_from_another_repository(bot, github, repository,
                                                                     linked):
    library = github.create("acme/library")
    github.configure(bot, "post = true")
    bot.run("sync")
    hashes = [library.commits.add(f"Change {index}", {f"part{index}.cpp": PATCH.replace(
        "Ledger::seal", "FreshTable::find_fresh" if index == 4 else f"Part::do_{index}")})
        for index in range(9)]
    start = f"{github.web}/acme/library/compare/" if linked else ""
    number = repository.open_issue(
        "It crashes", f"Since {start}{hashes[0][:9]}...{hashes[8][:9]}\n{crash('Fresh')}")
    bot.run("sync")
    assert len(changes(bot)) == 8
    (comment,) = bot_comments(repository, number)
    assert "Change 4" in comment


def test_linked_ranges_are_read_at_a_bounded_cost_or_not_at_all(bot, github, repository):
    hashes = [repository.commits.add(f"Change {index}", [f"{index}.c"]) for index in range(400)]
    github.configure(bot)
    bot.run("sync")

    def read(good, bad):
        github.requests.clear()
        repository.comment(1, f"{github.web}/acme/vm/compare/{good}...{bad}")
        assert "warning" not in bot.run("sync").stderr
        assert len(github.seen("/compare/")) == 1
        return len(changes(bot)), len(github.seen("/commits/"))
    assert read(hashes[0], hashes[399]) == read(hashes[0], "abcdef0123") == (0, 0)
    github.fault("/compare/", refusal(500, "Server Error"))
    assert read(hashes[0], hashes[2]) == (0, 0)
    assert read(hashes[0][:9], hashes[70][:9]) == (70, 100)
