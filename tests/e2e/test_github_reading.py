"""What the GitHub plugin reads: the backfill, polling, and what it makes of each field."""
import time

import pytest

from github_fixture import (LONG_AGO, MARKER, Answer, BOT_LOGIN, await_comment, bot_comments, crash,
                            fill, links, refusal)


def test_an_issue_keeps_its_outcome(bot, github, repository):
    fixed = repository.open_issue("Fixed", None, "maintainer", LONG_AGO, labels=["comp:gc", "bug"],
                                  assignees=["gc-dev", "helper[bot]"],
                                  milestone={"title": "Release 0.46 (Java 21)"})
    repository.comment(fixed, "nul \0 inside", "ci-bot", LONG_AGO)
    repository.close_issue(fixed, at="2024-03-02T00:00:00Z")
    for reason in "not_planned", "duplicate":
        repository.close_issue(repository.open_issue(reason, at=LONG_AGO), reason)
    repository.open_issue("Planned", at=LONG_AGO, user=None, milestone={"title": "Release 0.50"})
    github.configure(bot, "milestone_pattern = 'Release ([0-9.]+)'\nversion_line = vm")
    bot.run("sync")

    reports = bot.reports()
    assert reports["acme/vm#2"].items() >= {
        "title": "Fixed", "author": "maintainer", "role": "member", "components": ["comp:gc"],
        "labels": ["comp:gc", "bug"], "assignees": ["gc-dev"], "resolution": "fixed",
        "closed_at": "2024-03-02T00:00:00Z", "fix_versions": ["0.46"], "version_line": "vm",
        "url": repository.page_of(2)}.items()
    (comment,) = reports["acme/vm#2"]["comments"]
    assert comment["bot"] and comment["role"] == "none" and comment["body"].endswith("inside")
    assert [reports[f"acme/vm#{n}"]["resolution"] for n in (3, 4)] == ["rejected", "duplicate"]
    assert not {"fix_versions", "closed_at", "author"} & reports["acme/vm#5"].keys()

    repository.edit_issue(fixed, state="open", state_reason="reopened", labels=[], assignees=[])
    bot.run("sync")
    assert not {"closed_at", "resolution", "components", "assignees", "fix_versions"} \
        & bot.reports()["acme/vm#2"].keys()


def test_the_backfill_takes_the_newest_first_spares_a_fifth_and_resumes(bot, github):
    repository = github.create("acme/vm")
    fill(repository, 60, comments=True)
    github.rest.max_page_size, github.limit = 2, 25
    github.configure(bot, "post = true")
    log = bot.run("sync").stderr
    assert "paused" in log and github.used == 20
    stored = sorted(int(name.partition("#")[2]) for name in bot.reports())
    assert 10 < len(stored) < 60 and stored == list(range(61 - len(stored), 61))

    github.limit = None
    github.requests.clear()
    assert "backfill done for acme/vm: 60 issues, 60 comments" in bot.run("sync").stderr
    pages = [request.query.get("page") for request in github.seen("/issues$")
             if request.query["sort"] == "created"]
    assert pages[0] == str(len(stored) // 2 + 1)
    assert [len(report["comments"]) for report in bot.reports().values()] == [1] * 60
    assert not github.writes()


def test_an_issue_during_the_backfill_is_triaged_at_once_and_again_at_the_end(bot, github):
    repository = github.create("acme/vm")
    oldest = repository.open_issue("The first report", crash("Known"), at="2020-01-01T00:00:00Z")
    fill(repository, 30)
    recent = repository.open_issue("Another crash", crash("Other"), at=LONG_AGO)
    github.rest.max_page_size, github.limit, github.used = 2, 200, 150
    github.configure(bot, "post = true\npoll_seconds = 1")
    github.serve(bot, backfills=0)
    bot.wait_for_log("paused")

    early = repository.open_issue("It crashes", crash("Other", 1))
    waiting = repository.open_issue("Our server went down", crash("Known", 1))
    assert links(await_comment(repository, early), repository, recent)
    assert "backfill done" not in bot.log and not bot_comments(repository, waiting)
    github.used = 0
    assert links(await_comment(repository, waiting), repository, oldest)


def test_without_a_token_the_quota_goes_on_the_newest_issues(bot, github):
    fill(github.create("acme/vm"), 70, comments=True)
    github.rest.max_page_size, github.limit = 1, 60
    bot.environment["GITHUB_API_URL"] = github.api
    log = bot.run("sync", "acme/vm").stderr
    assert "A token allows 5,000" in log
    assert len(github.seen("/issues$")) == len(github.requests) - 1 == 47
    assert "acme/vm#70" in bot.reports()
    assert not any("authorization" in request.headers for request in github.requests)


def test_a_quiet_repository_costs_no_quota_to_poll(bot, github, repository):
    github.configure(bot)
    bot.run("sync")
    bot.run("sync")
    github.requests.clear()
    bot.run("sync")
    polls = github.seen("/acme/vm(/issues|/issues/comments)?$")
    assert [request.status for request in polls] == [304] * 3
    assert all("since" in request.query for request in polls[1:])


def test_polling_follows_links_and_edits(bot, github, repository):
    comment = repository.comment(1, "First thought", at=LONG_AGO)
    github.rest.max_page_size = 2
    github.configure(bot)
    bot.run("sync")
    for index in range(5):
        repository.comment(repository.open_issue(f"New {index}"), "More")
    repository.edit_issue(1, title="A better title", body=crash("Other"))
    repository.edit_comment(comment, "Second thought")
    bot.run("sync")

    reports = bot.reports()
    assert [len(report["comments"]) for report in reports.values()] == [1] * 6
    edited = reports["acme/vm#1"]
    assert (edited["title"], edited["comments"][0]["body"]) == ("A better title", "Second thought")
    assert edited["signatures"][0]["frames"][0] == "OtherTable::find_other"


def test_only_the_bots_marked_comment_is_its_own(bot, github, repository):
    repository.comment(1, f"{MARKER}\nA forgery", "stranger", LONG_AGO)
    repository.comment(1, "Written by a person with the same account", BOT_LOGIN, LONG_AGO)
    own = repository.comment(1, f"{MARKER}\nEarlier advice", BOT_LOGIN, LONG_AGO)
    github.configure(bot)
    bot.run("sync")
    report = bot.reports()["acme/vm#1"]
    assert report["comment_id"] == str(own)
    assert "Earlier advice" not in str(report) and "same account" in str(report)


def test_triage_reads_an_issue_at_its_address_and_stores_nothing(bot, github, repository):
    github.configure(bot, "post = true")
    bot.run("sync")
    number = repository.open_issue("Log to follow")
    repository.comment(number, crash("Known", 1))
    (triage,) = bot.json_lines("triage", "--json", repository.page_of(number) + "#top")
    assert triage["matches"][0]["id"] == "acme/vm#1"
    assert bot.reports().keys() == {"acme/vm#1"} and not bot_comments(repository)
    assert "does not exist" in bot.run("triage", repository.page_of(99), status=1).stderr


@pytest.mark.parametrize("status", [403, 429])
def test_a_request_to_wait_is_obeyed(bot, github, repository, status):
    times = []

    def slow_down(request):
        times.append(time.monotonic())
        if len(times) > 1:
            return github.answer_normally(request)
        return refusal(status, "You have exceeded a secondary rate limit", Retry_After="1")
    github.fault("GET .*/issues$", slow_down, times=2)
    github.configure(bot)
    bot.run("sync")
    assert times[1] - times[0] >= 0.99
    assert "acme/vm#1" in bot.reports()


@pytest.mark.parametrize("spent", [True, False])
def test_a_long_wait_ends_sync_with_a_notice(bot, github, repository, spent):
    if spent:
        github.limit = github.used = 10
    else:
        github.fault("GET", refusal(403, "Secondary rate limit", Retry_After="900"))
    github.configure(bot)
    assert "rate limit" in bot.run("sync", status=None).stderr
    assert len(github.requests) == 1


@pytest.mark.parametrize("answer, message", [
    (None, "cannot reach"),
    (refusal(502, "Bad Gateway"), "502"),
    (Answer(200, b"<html>Sign in</html>"), "did not answer with the API's JSON"),
])
def test_a_failing_server_is_named_and_nothing_is_lost(bot, github, repository, answer, message):
    github.configure(bot, "post = true")
    bot.run("sync")
    number = repository.open_issue("Again", crash("Known", 1))
    github.fault("GET .*/issues$", answer, times=-1)
    log = bot.run("sync", status=1).stderr
    assert message in log and github.api in log
    github.faults.clear()
    bot.run("sync")
    assert links(await_comment(repository, number), repository, 1)


def test_odd_items_do_not_stop_the_rest(bot, github, repository):
    good = repository.show_issue(repository.issues[1])
    github.fault("GET .*/issues$", Answer(200, [
        7, {}, {"number": "2"}, good | {"number": 3, "created_at": "yesterday"},
        {"number": 4, "labels": 5, "assignees": [None], "user": [], "title": 6}, good]))
    github.configure(bot)
    bot.run("sync")
    assert "acme/vm#1" in bot.reports()
