"""Where GitHub's lists end early, its answers fail, and a pass is cut short."""
import time

import pytest

from github_fixture import await_comment, crash, fill, invalid, refusal, timestamp


@pytest.mark.parametrize("count, links_too_deep", [(25, False), (25, True), (8, False)])
def test_pages_that_lie_too_deep_are_reached_from_the_other_end(bot, github, count, links_too_deep):
    fill(github.create("acme/vm"), count, comments=True)
    github.rest.max_page_size, github.rest.max_pages = 4, 2

    def link_onwards(request):
        if request.query.get("page") == "3":
            return refusal(422, "Pagination is limited for this resource")
        return github.answer_normally(request)
    if links_too_deep:
        github.rest.max_pages = 300
        github.fault("GET .*/issues(/comments)?$", link_onwards, times=-1)
    github.configure(bot)
    bot.run("sync")
    assert [len(report["comments"]) for report in bot.reports().values()] == [1] * count
    climbed = any(request.query.get("sort") == "updated" for request in github.seen("/comments$"))
    assert climbed == (count > 8)


def test_a_page_that_keeps_timing_out_is_read_in_small_pieces(bot, github, repository):
    for index in range(320):
        repository.comment(1, f"Remark {index}", at=timestamp(1_710_000_000 + index))

    def time_out(request):
        if (request.query["per_page"], request.query.get("page")) == ("100", "2"):
            return refusal(502, "Server Error")
        return github.answer_normally(request)
    github.fault("GET .*/issues/comments$", time_out, times=-1)
    github.configure(bot)
    bot.run("sync")
    assert len(bot.reports()["acme/vm#1"]["comments"]) == 320
    sizes = [request.query["per_page"] for request in github.seen("/issues/comments$")
             if request.status == 200 and request.query["sort"] == "created"]
    assert sizes == ["100"] + ["10"] * 10 + ["100"] * 2


def test_a_pass_ends_when_one_page_of_the_history_always_fails(bot, github, repository):
    github.fault("GET .*/issues/comments$", lambda request: github.answer_normally(request)
                 if "since" in request.query else refusal(500, "Server Error"), times=-1)
    github.configure(bot)
    assert "500 Server Error" in bot.run("sync", status=1).stderr


def test_a_change_whose_files_cannot_be_listed_does_not_hold_up_older_ones(bot, github, repository):
    older = repository.merge("Small", ["a.c"], "jit-dev", at=timestamp(time.time() - 9000))
    huge = repository.merge("Huge", ["b.c"], "jit-dev", at=timestamp(time.time() - 8000))
    newer = repository.merge("Small too", ["c.c"], "jit-dev", at=timestamp(time.time() - 7000))
    github.fault("POST /api/graphql", refusal(404), times=-1)
    github.fault(f"/pulls/{huge}/files", refusal(500, "This diff is taking too long"), times=-1)
    github.configure(bot)
    bot.run("sync")
    reports = bot.reports()
    assert [reports[f"acme/vm#{number}"].get("files") for number in (older, huge, newer)] \
        == [["a.c"], None, ["c.c"]]


@pytest.mark.parametrize("cut_list", ["issues", "issues/comments"])
def test_a_pass_that_resumes_a_walk_also_reads_what_came_since(bot, github, repository, cut_list):
    github.rest.max_page_size = 2
    github.configure(bot)
    bot.run("sync")
    for index in range(5):
        repository.comment(repository.open_issue(f"Before {index}"), "More")

    def refuse_later_pages(request):
        return refusal(403) if "page" in request.query else github.answer_normally(request)
    github.fault(f"GET .*/{cut_list}$", refuse_later_pages, times=-1)
    bot.run("sync", status=1)
    github.faults.clear()
    for index in range(3):
        repository.comment(repository.open_issue(f"After {index}"), "More")
    bot.run("sync")
    assert [len(report.get("comments", [])) for report in bot.reports().values()] == [0] + [1] * 8


def test_codeowners_are_read_past_a_megabyte_and_after_a_failure(bot, github, repository):
    repository.contents["CODEOWNERS"] = "# A long preamble\n" * 60000 + "/gc/ @the-last-owner\n"
    github.fault("/contents/CODEOWNERS", refusal(502))
    github.configure(bot)
    bot.run("sync")
    assert b"@the-last-owner" in bot.database.read_bytes()


def test_a_throttled_write_is_explained_and_repeated(bot, github, repository):
    github.configure(bot, "post = true")
    bot.run("sync")
    number = repository.open_issue("Again", crash("Known", 1))
    github.fault("POST .*/comments$", invalid("IssueComment", "base", "was submitted too quickly"))
    assert "422 Validation Failed: was submitted too quickly" in bot.run("sync").stderr
    await_comment(repository, number)
