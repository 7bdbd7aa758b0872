"""A triager's clicks in a browser, through to a real Gitea and back."""
import time
from urllib.parse import urlencode

import pytest

from browser import Site, start_browser
from crash_history import days_ago
from gitea_fixture import gitea  # noqa: F401
from github_fixture import crash
from harness import Bot, call, wait_for
from loopback import Loopback, Reply

REPOSITORY = "bot/workbench"
NAMES = ["Alder", "Alder", "Birch", "Birch", "Cedar"]


def configure(bot, server, post):
    bot.configure(f"""github "gitea" {{
        api = "{server.api}"
        repos = {{"{REPOSITORY}"}}
        token_env = "GITEA_TOKEN"
        write_interval_ms = 0
        poll_seconds = 1
        post = {post}
    }}""", GITEA_TOKEN=server.token)


@pytest.fixture(scope="module")
def site(gitea, tmp_path_factory):  # noqa: F811
    gitea.call("POST", "/user/repos", name="workbench")
    for number, name in enumerate(NAMES):
        gitea.call("POST", f"/repos/{REPOSITORY}/issues", "reporter", body=crash(name, number),
                   title=f"Crash in the {name} table")
    time.sleep(1)  # Gitea's times are whole seconds, and what is filed so far is backlog.
    bot = Bot(tmp_path_factory.mktemp("workbench"))
    configure(bot, gitea, "true")
    bot.run("import", bot.write_history(
        {"kind": "build", "id": f"nightly/{number}", "project": REPOSITORY, "job": "nightly",
         "branch": "main", "body": crash(name, number), "created_at": days_ago(0.5 - number / 100)}
        for number, name in enumerate(["Damson", "Damson", "Damson", "Elder", "Elder", "Fir"])))
    bot.serve()
    bot.wait_for_log("backfill done")
    with start_browser() as browser:
        site = Site(bot, browser)
        wait_for(lambda: site.api("report", id=f"{REPOSITORY}#4")["verdict"], "the triages")
        yield site
    bot.close()


def failure_of(site, report):
    return site.api("report", id=report)["failures"][0]


def test_a_failure_is_filed_from_today(site, gitea):  # noqa: F811
    site.open("today")
    site.press("file")
    filed = wait_for(lambda: failure_of(site, "nightly/0")["issue"], "the issue")
    assert "DamsonTable" in gitea.call("GET", f"/repos/{REPOSITORY}/issues/6")["title"]
    site.open("today")
    assert f"{filed['id']}, open" in site.texts(".red")[-1]
    site.open("history")
    assert site.texts("#decisions strong") == ["Tied", "Had an issue filed"]


def await_state(site, server, state):
    wait_for(lambda: server.call("GET", f"/repos/{REPOSITORY}/issues/2")["state"] == state,
             f"Gitea's issue to be {state}")
    wait_for(lambda: bool(site.api("report", id=f"{REPOSITORY}#2")["closed_at"])
             == (state == "closed"), "the bot to see it")


def test_a_duplicate_is_closed_and_the_closing_undone(site, gitea):  # noqa: F811
    wait_for(lambda: len(site.api("duplicates")["clusters"]) == 2, "the comparison")
    site.open("duplicates")
    site.follow(f"[aria-label='Close {REPOSITORY}#2 as a duplicate of {REPOSITORY}#1']")
    assert len(site.texts(".cluster")) == 1 and "by a local user" in site.find(".notice").text
    await_state(site, gitea, "closed")
    site.press("undo", ".notice")
    await_state(site, gitea, "open")
    assert site.api("report", id=f"{REPOSITORY}#2")["decisions"] == []


@pytest.mark.parametrize("by_address", [False, True])
def test_a_closing_is_undone_by_number_or_address(site, gitea, by_address):  # noqa: F811
    def act(**fields):
        status, answer = call(site.bot.url, "/api/act", urlencode({"report": name, **fields}))
        assert status == 200, answer
        return answer
    name = site.api("report", id=f"{REPOSITORY}#2")["url"] if by_address else "2"
    key = act(action="close", target="1")["key"]
    await_state(site, gitea, "closed")
    act(action="undo", key=key)
    await_state(site, gitea, "open")


def test_a_link_is_rejected_and_confirmed_in_the_inbox(site):
    def tag():
        return site.texts(".report:has(h2 a[href$='%234']) .tag")[0]
    for action, becomes in ("different", "New"), ("same", "Duplicate"):
        site.open("inbox", project=REPOSITORY)
        site.press(action, ".report:has(h2 a[href$='%234'])")
        assert tag() == becomes and site.texts("option:checked")[0] == REPOSITORY
        site.press("undo", ".notice")
        assert tag() == "Known"


def test_a_failure_is_split_merged_tied_and_muted_on_its_page(site):
    def total():
        return site.texts(".figures dd")[1]
    site.open("failure", id=failure_of(site, "nightly/3")["id"])
    site.press("split", "#occurrences")
    assert total() == "1"
    site.press("undo", ".notice")
    site.press("merge", target="nightly/5")
    assert total() == "3"
    site.press("tie", target="#5")
    assert "Crash in the Cedar table" in site.find(".heading").text
    site.press("mute")
    assert "Muted" in site.texts(".heading .tag") and len(site.texts("#decisions li")) == 3
    site.open("today")
    assert "Elder" not in site.find("main").text


def test_a_form_on_another_origin_changes_nothing(site):
    form = f"""<main><form method="post" action="{site.bot.url}/act">
        <input name="report" value="nightly/0"><button name="action" value="mute">Win"""
    before = site.api("history")
    with Loopback() as elsewhere:
        elsewhere.faults[""] = Reply(form, headers={"Content-Type": "text/html"})
        site.browser.get(elsewhere.url)
        site.press("mute")
    assert "another site" in site.find("main").text and site.api("history") == before


def test_a_dry_run_does_nothing_on_the_tracker(site, gitea):  # noqa: F811
    site.bot.stop()
    configure(site.bot, gitea, "false")
    site.bot.serve()
    before = site.api("history")
    status, answer = call(site.bot.url, "/api/act", "action=close&report=%234&target=%233")
    assert status == 400 and "post = true" in answer["error"] and site.api("history") == before
