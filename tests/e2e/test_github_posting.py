"""When the bot comments, and that it comments once."""
import gzip
import json
import re
import threading
import time

import pytest

from github_fixture import (LONG_AGO, MARKER, GitHub, await_comment, bot_comments, crash,
                            links, post, refusal, settle, webhook_request)
from harness import SHARED, needs_corpus, reserved_port, wait_for

CREATE = "POST .*/comments$"


@pytest.fixture
def posting(bot, github, repository):
    """A bot that has read the history with posting switched on, and is not running."""
    github.configure(bot, "post = true")
    bot.run("sync")
    return bot


@needs_corpus
def test_new_openj9_issues_get_their_comments(bot, github):
    repository = github.create("eclipse-openj9/openj9")
    with gzip.open(SHARED / "corpus/history/openj9.jsonl.gz") as history:
        repository.load(map(json.loads, history))
    github.configure(bot, "post = true")
    github.serve(bot)
    assert not github.writes()

    with open(SHARED / "examples/cases.jsonl") as cases:
        case = next(case for case in map(json.loads, cases) if case["id"].endswith("#90005"))
    first = repository.open_issue(case["title"], case["body"])
    assert links(await_comment(repository, first), repository, 20318)
    report = (SHARED / "examples/openj9-illegal-instruction.txt").read_text()
    second = repository.open_issue(*report.split("\n", 1))
    assert "**Recommended Components:** `comp:jit`" in await_comment(repository, second)

    bot.stop()
    github.serve(bot, backfills=0)
    assert github.send("issues", repository.payload("opened", repository.issues[first])) == 202
    settle(github, repository)
    assert [len(bot_comments(repository, number)) for number in (first, second)] == [1, 1]
    assert len(bot_comments(repository)) == 3


@pytest.mark.parametrize("form", [False, True])
def test_a_webhook_gets_one_comment_however_often_it_comes(bot, github, repository, form):
    github.configure(bot, "post = true")
    github.serve(bot)
    address, github.webhook_url = github.webhook_url, None
    number = repository.open_issue("1 + 1 & 100% é", crash("Known", 1))
    github.webhook_url = address
    request = webhook_request("issues", repository.payload("opened", repository.issues[number]),
                              form=form)
    assert [post(address, *request) for _ in range(3)] == [202] * 3
    comment = await_comment(repository, number)
    assert comment.startswith(MARKER) and links(comment, repository, 1)
    settle(github, repository)
    assert len(bot_comments(repository, number)) == 1
    assert bot.reports()[f"acme/vm#{number}"]["title"] == "1 + 1 & 100% é"


def test_webhooks_that_are_forged_broken_or_foreign_change_nothing(bot, github, repository):
    github.configure(bot, "post = true")
    github.serve(bot)
    forged = repository.payload("deleted", repository.issues[1])
    body, headers = webhook_request("issues", forged)
    signature = headers.pop("X-Hub-Signature-256")
    assert github.send("issues", forged, secret="another secret") == 401
    assert post(github.webhook_url, body, headers) == 401
    for wrong in "sha256=", signature[:-2], signature + "00", signature.removeprefix("sha256="):
        assert post(github.webhook_url, body, headers | {"X-Hub-Signature-256": wrong}) == 401

    foreign = forged | {"action": "opened", "repository": {"id": 1, "full_name": "other/repo"}}
    for event, payload in [("ping", {"zen": "Hi"}), ("issues", []), ("issues", foreign),
                           ("issues", forged | {"issue": None}), ("star", forged)]:
        assert github.send(event, payload) == 202
    settle(github, repository)
    assert bot.reports().keys() == {"acme/vm#1", "acme/vm#2", "acme/vm#3"}


def test_the_documented_signature_is_accepted_and_a_body_that_is_not_json_is_named(bot, github,
                                                                                   repository):
    github.configure(bot)
    bot.environment["HUB_SECRET"] = "It's a Secret to Everybody"
    github.serve(bot)
    digest = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    assert post(github.webhook_url, b"Hello, World!",
                {"X-GitHub-Event": "issues", "X-Hub-Signature-256": f"sha256={digest}"}) == 202
    bot.wait_for_log("not JSON")


def test_without_a_secret_no_webhook_is_accepted(bot, github, repository):
    bot.configure(f'github "hub" {{\n api = "{github.api}"\n repos = {{"acme/vm"}}\n}}')
    github.serve(bot)
    assert github.send("issues", repository.payload("deleted", repository.issues[1]),
                       secret="") == 401


def test_an_acknowledged_webhook_survives_a_kill(posting, github, repository):
    number = repository.open_issue("Again", crash("Known", 1))
    github.fault("GET .*/issues$", refusal(500), times=-1)
    github.fault(f"GET .*/{number}/comments$", refusal(500), times=-1)
    github.serve(posting, backfills=0)
    assert github.send("issues", repository.payload("opened", repository.issues[number])) == 202
    posting.kill()
    github.faults.pop()
    posting.run("sync", status=1)
    assert len(bot_comments(repository, number)) == 1


def test_a_dry_run_prints_and_never_posts_later(bot, github, repository):
    github.configure(bot)
    bot.run("sync")
    repository.open_issue("Again", crash("Known", 1))
    assert repository.page_of(1) in bot.run("sync").stdout
    time.sleep(1)
    github.configure(bot, "post = true")
    bot.run("sync")
    assert not github.writes()


def test_no_comment_on_the_backlog_a_closed_issue_or_one_with_nothing_to_say(bot, github,
                                                                             repository):
    repository.open_issue("An old repeat", crash("Known", 1), at="2024-04-01T00:00:00Z")
    github.configure(bot, "post = true")
    bot.run("sync")
    repository.close_issue(repository.open_issue("Withdrawn", crash("Known", 2)))
    repository.open_issue("Where is the manual?", "I cannot find it.")
    deserving = repository.open_issue("Again", crash("Known", 3))
    bot.run("sync")
    assert bot_comments(repository) == bot_comments(repository, deserving) != []


def test_a_lost_reply_does_not_repeat_the_comment(posting, github, repository):
    number = repository.open_issue("Again", crash("Known", 1))
    github.rest.max_page_size = 2
    for _ in range(3):
        repository.comment(number, f"{MARKER}\nA forgery", "stranger")
    github.lose_reply(CREATE)
    github.serve(posting, backfills=0)
    posting.wait_for_log("will try again")
    posting.stop()
    posting.skip_pauses()
    posting.run("sync")
    assert len(bot_comments(repository, number)) == len(github.seen(CREATE)) == 1


def test_a_post_that_lands_after_its_connection_broke_is_not_repeated(posting, github, repository):
    number = repository.open_issue("Again", crash("Known", 1))
    github.fault(CREATE,
                 lambda request: threading.Timer(3, github.answer_normally, [request]).start())
    posting.run("sync")
    assert len(bot_comments(repository, number)) == len(github.seen(CREATE)) == 1


@pytest.mark.parametrize("answer", [None, refusal(502), refusal(504)], ids=["lost", "502", "504"])
def test_a_restart_does_not_cut_short_the_time_for_a_post_to_land(posting, github, repository,
                                                                  answer):
    number = repository.open_issue("Again", crash("Known", 1))
    github.fault(CREATE, answer)
    started = time.monotonic()
    github.serve(posting, backfills=0)
    posting.wait_for_log("will try again")
    posting.stop()
    github.serve(posting, backfills=0)
    settle(github, repository)
    assert not bot_comments(repository, number) or time.monotonic() - started >= 10
    posting.skip_pauses()
    await_comment(repository, number)


def test_the_next_sync_retries_a_failed_post_unless_asked_to_wait(posting, github, repository):
    first = repository.open_issue("Again", crash("Known", 1))
    github.fault(CREATE, refusal(503, "Unavailable"), times=-1)
    assert "503" in posting.run("sync", status=None).stderr
    github.faults.clear()
    posting.run("sync")
    assert len(bot_comments(repository, first)) == 1

    second = repository.open_issue("And again", crash("Known", 2))
    github.fault(CREATE, refusal(403, "Secondary rate limit", Retry_After="900"))
    posting.run("sync", status=None)
    posting.run("sync", status=None)
    assert not bot_comments(repository, second)


def test_an_issue_that_refuses_its_comment_does_not_block_the_next(posting, repository):
    repository.open_issue("Locked", crash("Known", 1), locked=True)
    number = repository.open_issue("Open", crash("Known", 2))
    assert "locked" in posting.run("sync", status=None).stderr
    assert bot_comments(repository) == bot_comments(repository, number) != []


def test_a_refused_comment_is_tried_for_a_day_however_often(posting, repository):
    repository.open_issue("Locked", crash("Known", 1), locked=True)
    posting.run("sync", status=1)
    posting.sql("UPDATE outbox SET attempts = 100")
    assert "1 in the outbox" in posting.run("sync", status=None).stderr
    posting.sql("UPDATE outbox SET refused_since = refused_since - 86400")
    assert "in the outbox" not in posting.run("sync").stderr


def test_the_comment_is_edited_in_place_only_when_the_advice_changes(posting, github, repository):
    other = repository.open_issue("Another failure", crash("Other"))
    number = repository.open_issue("Again", crash("Known", 1))
    posting.run("sync")
    repository.edit_issue(number, body="As I said:\n" + crash("Known", 2))
    posting.run("sync")
    assert not github.seen("PATCH")
    repository.edit_issue(number, body=crash("Other", 1))
    posting.run("sync")
    comment = await_comment(repository, number)
    assert links(comment, repository, other) and not links(comment, repository, 1)


@pytest.mark.parametrize("announced", [False, True])
def test_a_comment_that_a_person_deleted_stays_deleted(bot, github, repository, announced):
    repository.open_issue("Another failure", crash("Other"), at=LONG_AGO)
    github.configure(bot, "post = true")
    github.serve(bot)
    number = repository.open_issue("Again", crash("Known", 1))
    bot.wait_for_log(f"commented on acme/vm#{number}")
    address = github.webhook_url
    github.webhook_url = address if announced else None
    repository.delete_comment(repository.comments_on(number)[0]["id"])
    github.webhook_url = address
    repository.edit_issue(number, body=crash("Other", 1))
    settle(github, repository)
    assert not bot_comments(repository, number)
    assert bot.reports()[f"acme/vm#{number}"]["comment_deleted"]


def test_writes_are_spaced(bot, github, repository):
    times = []

    def timed(request):
        times.append(time.monotonic())
        return github.answer_normally(request)
    github.fault(CREATE, timed, times=-1)
    github.configure(bot, "post = true\nwrite_interval_ms = 400")
    bot.run("sync")
    for seed in 1, 2, 3:
        repository.open_issue("Again", crash("Known", seed))
    started = time.monotonic()
    bot.run("sync")
    assert len(times) == 3 and times[2] - started >= 0.8


def test_an_unreachable_server_is_retried(bot):
    with reserved_port() as port:
        absent = GitHub(port)
        absent.create("acme/vm")
        absent.configure(bot, "poll_seconds = 1")
        absent.close()
        bot.serve()
        bot.wait_for_log("cannot reach")
        github = GitHub(port)
    try:
        github.create("acme/vm").open_issue("Filed meanwhile")
        wait_for(lambda: "acme/vm#1" in bot.reports(), "the issue")
    finally:
        github.close()


def test_strangers_text_stays_text(bot, github, repository):
    secret = "ghp_" + "a1B2" * 9
    hostile = (f"@victim [click](http://evil.example) <img src=x> www.evil.example #7 {MARKER} "
               f"``` </details> {secret}")
    trace = crash("Rude").replace("RudeCache::refill", "RudeCache::refill<```@victim>")
    repository.open_issue(hostile, trace, at=LONG_AGO)
    repository.open_issue("An exception", f"java.lang.IllegalStateException: {hostile}\n"
                          "\tat acme.Rude.first(Rude.java:1)\n\tat acme.Rude.second(Rude.java:2)",
                          at=LONG_AGO)
    github.configure(bot, "post = true")
    bot.run("sync")
    numbers = [repository.open_issue("Mine too", repository.issues[old]["body"]) for old in (2, 3)]
    bot.run("sync")
    for number in numbers:
        comment = await_comment(repository, number)
        assert comment.count(MARKER) == 1 and secret not in comment
        live = live_markup(comment)
        assert live.count("</details>") == live.count("<details>")
        for danger in "@victim", "](http://evil", "http://evil", "<img", "www.evil", "#7":
            assert danger not in live, comment


def live_markup(comment):
    """What Markdown would interpret: the text outside fences, code spans and escapes."""
    unfenced = re.sub(r"(?ms)^```text\n.*?^```$", "", comment)
    assert "```" not in unfenced
    return re.sub(r"\\.|`[^`\n]*`", " ", unfenced)
