"""The dashboard's JSON, and who may read it."""
import json
import sqlite3
import threading
from contextlib import closing
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest

from github_fixture import Answer, await_comment, crash
from harness import Bot, call, wait_for
from loopback import Reply

PAGES = ["", "today", "duplicates", "history",
         "report", "failures", "failure", "search", "accuracy", "sources"]
ADDRESSES = ([f"/{page}" for page in PAGES] + [f"/api/{page or 'inbox'}" for page in PAGES]
             + ["/style.css", "/icon.svg"])
SECRET = "ghp_" + "a1" * 18


def fetch(url, body=None, **headers):
    try:
        return urlopen(Request(url, body, headers))
    except HTTPError as refusal:
        return refusal


def api(bot, page, **query):
    return json.load(fetch(f"{bot.url}/api/{page}?{urlencode(query)}"))


def paste(bot, text, **fields):
    return json.load(fetch(f"{bot.url}/api/search", urlencode({"text": text, **fields}).encode()))


def report(name, day, body, **more):
    return {"id": name, "project": "old/vm", "title": f"Report {name}", "body": body,
            "created_at": f"2019-03-{day:02}T10:00:00Z", **more}


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """A history that ended years ago."""
    bot = Bot(tmp_path_factory.mktemp("old"))
    bot.configure("")
    bot.run("import", bot.write_history([
        *({"id": f"undated-{n}", "project": "old/docs", "title": "Typo"} for n in range(30)),
        report("first", 1, crash("Alpha"), closed_at="2019-03-02T00:00:00Z"),
        report("hidden", 2, crash("Hidden"), private=True),
        report("merged", 3, crash("Alpha", 1), kind="change"),
        report("again", 10, crash("Alpha", 2), duplicate_of="first"),
        report("build", 20, crash("Alpha", 3), kind="build", project="old/ci"),
        report("leak", 21, f"It ran with {SECRET} and\0 stopped", title=f"Token {SECRET}")]))
    bot.serve()
    yield bot
    bot.close()


def test_an_imported_history_has_verdicts_and_comments(old):
    again = api(old, "report", id="again")
    assert (again["verdict"], again["match"]["id"]) == ("known", "first")
    assert "Seen before in" in again["comment"] and again["comment_state"] == "withheld"
    known = api(old, "inbox", verdict="known", project="old/vm")["reports"]
    assert [entry["id"] for entry in known] == ["again"]


def test_paging_meets_each_report_once_and_no_change(old):
    first = api(old, "inbox")
    second = api(old, "inbox", before=first["next"])
    names = [entry["id"] for entry in first["reports"] + second["reports"]]
    assert names[:5] == ["leak", "build", "again", "hidden", "first"]
    assert len(names) == len(set(names)) == 35 and second["next"] is None


def test_the_charts_of_an_old_history_end_where_it_does(old):
    page = api(old, "failures")
    assert page["period"] == {"from": "2019-02-20", "to": "2019-03-21", "ends_today": False,
                              "length": 30, "days_per_bar": 1}
    alpha = page["failures"][0]
    assert [day for day, count in enumerate(alpha["days"]) if count] == [9, 18, 28]
    assert (alpha["total"], alpha["issue"]["id"], alpha["trend"]) == (3, "first", None)
    assert [failure["across_projects"] for failure in page["failures"]] == [True, False]


@pytest.mark.parametrize("text, count", [
    ("alphacache::REFILL", 1), (" Cache::refill\r\n", 2), ("find_alpha", 1), ("fin__alpha", 0),
    ("%", 0), ("\\", 0), ("' OR 1 --", 0)])
def test_search_takes_its_text_literally(old, text, count):
    assert len(api(old, "search", q=text)["failures"]) == count


@pytest.mark.parametrize("change", [
    lambda text: text.replace("\n", "\r\n").encode(), lambda text: text.encode("utf-8-sig"),
    lambda text: text.encode("utf-16"), lambda text: b"\xff\0 50% + more\n" + text.encode()])
def test_a_log_is_read_however_it_was_saved(old, change):
    (failure,) = paste(old, change(crash("Alpha", 4, fenced=False)))["failures"]
    assert failure["issue"]["id"] == "first"


def test_a_paste_uses_private_evidence_only_when_asked(old):
    def matches(**fields):
        return [match["id"] for match in paste(old, crash("Hidden"), **fields)["triage"]["matches"]]
    assert "hidden" not in matches()
    assert matches(private="true")[0] == "hidden"


@pytest.mark.parametrize("address", ["/", "/api/inbox", "/report?id=leak", "/api/report?id=leak"])
def test_credentials_in_reports_are_hidden(old, address):
    response = fetch(old.url + address)
    text = response.read().decode()
    assert "Token [redacted]" in text and SECRET not in text and "\0" not in text
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'; ")


@pytest.mark.parametrize("address, body, status, words", [
    ("report?id=absent", None, 404, "no such report"), ("failure", None, 404, "no such failure"),
    ("search", b"project=x", 400, "is needed"), ("search", b"text=%zz", 400, "URL-encoded")])
def test_a_wrong_request_is_explained(old, address, body, status, words):
    for prefix, kind in [("/", "text/html"), ("/api/", "application/json")]:
        response = fetch(old.url + prefix + address, body)
        assert (response.status, response.headers.get_content_type()) == (status, kind)
        assert words in response.read().decode()


def test_a_paste_past_the_limit_gets_a_page(old):
    status, page = call(old.url, "/search", "", {"Content-Length": 1 << 26,
                                                 "Expect": "100-continue"})
    assert status == 413 and "<h1>" in page and "over the limit" in page


def test_an_untriaged_report_is_triaged_when_it_is_opened(old):
    with closing(sqlite3.connect(old.database)) as connection, connection:
        connection.execute("UPDATE replies SET triage = NULL WHERE report = 'build'")
    page = wait_for(lambda: (page := api(old, "report", id="build"))["triage"] and page, "a triage")
    assert page["triaged_late"] and page["match"]["id"] == "first"


def test_pages_are_read_while_the_engine_is_held_up(old):
    with closing(sqlite3.connect(old.database)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        found = wait_for(lambda: (page := api(old, "search", q="find_alpha"))["matcher_busy"]
                         and page, "the engine to meet the lock")
        assert len(found["failures"]) == 1 and api(old, "inbox")["reports"]
    wait_for(lambda: api(old, "search", q="find_alpha")["triage"], "the engine to go on")


def test_off_loopback_it_needs_the_token_and_is_never_with_the_hooks(bot):
    bot.configure('api_token_env = "TOKEN"\nhooks_listen = "127.0.0.1:0"', listen="0.0.0.0:0",
                  TOKEN="open-sesame")
    url = bot.serve().replace("0.0.0.0", "127.0.0.1")
    hooks = bot.wait_for_log(r"taking webhooks at (\S+)/hooks/").group(1)
    for address in ADDRESSES:
        assert fetch(url + address).status == 401
        assert fetch(url + address, Authorization="Bearer wrong").status == 401
        assert "Content-Security-Policy" in fetch(
            url + address, Authorization="Bearer open-sesame").headers
        refused = fetch(hooks + address, Authorization="Bearer open-sesame")
        assert refused.status == 404 and b"nothing at this address" in refused.read()


def test_a_dry_run_shows_its_comment_until_the_report_is_deleted(bot, github, repository):
    github.configure(bot)
    github.serve(bot)
    number = repository.open_issue("It crashes", crash("Known", 1))
    wait_for(lambda: "Would comment" in bot.output, "the dry run")
    newest = api(bot, "inbox")["reports"][0]
    assert newest["comment_state"] == "dry_run"
    assert newest["comment"].partition("\n")[2] in bot.output
    repository.delete_issue(number)
    wait_for(lambda: len(api(bot, "inbox")["reports"]) == 1, "the deletion")
    assert len(api(bot, "search", q="KnownCache")["failures"]) == 1
    repository.delete_issue(1)
    wait_for(lambda: not api(bot, "inbox")["reports"], "the deletion")
    bot.stop()
    assert b"KnownCache::refill" not in bot.database.read_bytes()


def test_a_comment_that_cannot_be_posted_shows_in_the_outbox(bot, github, repository):
    github.configure(bot, "post = true")
    github.serve(bot)
    github.fault("POST .*/comments", Answer(502, {"message": "<b>down</b>"}), times=-1)
    number = repository.open_issue("It crashes", crash("Known", 1))
    (item,) = wait_for(lambda: [item for item in api(bot, "sources")["sources"][0]["outbox"]
                                if item["problem"]], "the failed post")
    assert item["report"] == f"acme/vm#{number}" and "502" in item["problem"]
    assert api(bot, "inbox")["reports"][0]["comment_state"] == "queued"
    page = fetch(f"{bot.url}/sources").read().decode()
    assert "1 action in the outbox" in page and "<b>" not in page
    github.faults.clear()
    await_comment(repository, number)


def test_sources_show_a_backfill_and_the_rate_limit(bot, github, repository):
    for number in range(20):
        repository.open_issue(f"Report {number}", "It is slow")
    github.rest.max_page_size, github.limit, github.used = 2, 100, 74
    github.configure(bot, "poll_seconds = 1")
    github.serve(bot, backfills=0)
    bot.wait_for_log("paused")
    wait_for(lambda: "; paused, to leave a fifth" in fetch(f"{bot.url}/sources").read().decode(),
             "the pause")
    status = {line["topic"]: line["text"] for line in api(bot, "sources")["sources"][0]["status"]}
    assert "paused" in status["backfill"] and "requests left" in status["rate limit"]


def test_sources_show_a_jenkins_backfill_until_it_ends(bot, jenkins):
    released = threading.Event()

    def slow_console():
        released.wait(60)
        yield b"make: *** Error 2"

    def status():
        return [line["text"] for line in api(bot, "sources")["sources"][0]["status"]]

    for name in "quick", "slow":
        jenkins.job(name).build()
    jenkins.faults["slow/1/consoleText"] = Reply(slow_console())
    bot.configure(jenkins.section())
    bot.serve()
    wait_for(lambda: status() == ["read 1 of the 2 jobs found so far"], "the progress")
    released.set()
    wait_for(lambda: not status(), "the end of the backfill")


def test_a_list_that_is_cut_says_so(bot):
    bot.configure("")
    bot.run("import", bot.write_history(
        report(f"r{n}", 1, crash(f"Part{chr(65 + n // 10)}{chr(97 + n % 10)}")) for n in range(51)))
    bot.serve()
    for page, query, count, more in [("failures", {}, 50, True),
                                     ("search", {"q": "Part"}, 10, True),
                                     ("search", {"q": "PartA"}, 10, False)]:
        found = api(bot, page, **query)
        assert (len(found["failures"]), found["more"]) == (count, more)
