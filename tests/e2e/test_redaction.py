"""A secret stays hidden wherever its text is split or cut."""
import base64
import hashlib
import json
import textwrap
from urllib.parse import quote, urlencode

import pytest

from crash_history import crash_history, issue
from harness import Bot, call, wait_for
from runs_fixture import ci, feed_folder, filed_issues  # noqa: F401

KEY_LINES = textwrap.wrap(base64.b64encode(hashlib.shake_128(b"made up").digest(300)).decode(), 64)
KEY = "\n".join(["-----BEGIN PRIVATE KEY-----", *KEY_LINES, "-----END PRIVATE KEY-----"])
TRACE = "java.lang.IllegalStateException: {}\n\tat org.shop.Till.open(Till.java:45)"
ADDRESS = "https://me:hunter2hunter2@forge.example/x"


def cut_in_the_password(characters):
    return "x" * (characters - len(" https://me:hunter2")) + " " + ADDRESS


@pytest.mark.parametrize("log", [
    TRACE.format("no such signer") + "\n" + KEY,
    TRACE.format("no such signer") + "\n" * 26 + KEY,
    KEY + "\n" + TRACE.format("no such signer")], ids=["whole", "start", "end"])
def test_a_filed_issue_has_no_part_of_a_key(bot, github, repository, ci, log):  # noqa: F811
    github.configure(bot, "post = true", ci.section("file_issues = true"))
    ci.run(log)
    ci.run(log)
    ci.sync()
    (filed,) = filed_issues(repository)
    assert "Till.open" in filed["body"] and "[redacted]" in filed["body"]
    assert not [line for line in KEY_LINES if line in filed["body"]]


def test_a_hint_is_redacted_as_a_whole(bot):
    (bot.folder / "own.rules").write_text(
        "hint refusal\nwhen message refused.*\nsay The server said $message.\n")
    bot.configure('rules = {"own.rules"}')
    bot.run("import", bot.write_history(crash_history()))
    text = "Down\n```\n" + TRACE.format("refused password: hunter2hunter2") + "\n```"
    comment = bot.run("triage", "-", stdin=text).stdout
    assert "The server said refused" in comment and "hunter2" not in comment


def test_a_reason_quotes_no_word_out_of_a_secret(bot):
    body = "It hangs in exportLedger when run with --password correcthorse"
    title = "The nightly export stops with --password correcthorse"
    bot.run("import", bot.write_history(
        [*crash_history(), issue(39, "Walnut", title=title, body=body)]))
    text = f"exportLedger stops with --password correcthorse\n{body}"
    (triage,) = bot.json_lines("triage", "--json", "-", stdin=text)
    assert "`correcthorse`" in triage["matches"][0]["reasons"][0]
    comment = bot.run("triage", "-", stdin=text).stdout
    assert "[#39]" in comment and "correcthorse" not in comment


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    bot = Bot(tmp_path_factory.mktemp("cuts"))
    bot.configure("")
    twin = cut_in_the_password(240) + "\n```\n" + TRACE.format("closed") + "\n```"
    bot.run("import", bot.write_history([
        issue(1, "Alder", body=cut_in_the_password(20000)),
        issue(2, "Birch", title=cut_in_the_password(300)),
        issue(3, "Cedar", body=TRACE.format(cut_in_the_password(100)).replace("Till", "Safe")),
        issue(4, "Damson", body=twin), issue(5, "Damson", body=twin),
        *(issue(number, "Elder", title="With CancellationToken=None") for number in range(6, 18))]))
    yield bot.serve()
    bot.close()


@pytest.mark.parametrize("page", ["report?id=acme/vm%231", "report?id=acme/vm%232", "failures",
                                  "search?q=BirchTable", "inbox", "duplicates"])
def test_a_page_cuts_no_password_loose(url, page):
    wait_for(lambda: call(url, "/api/duplicates")[1]["clusters"], "the comparison")
    status, answer = call(url, f"/api/{page}")
    assert status == 200 and "hunter2" not in json.dumps(answer)


def test_what_the_visitor_typed_comes_back_as_it_was(url):
    typed = "CancellationToken=None"
    page = call(url, "/search?" + urlencode({"q": typed}))[1]
    assert f'name="q" value="{typed}"' in page and f"?q={quote(typed)}&amp;title_page=2" in page
    assert page.count(typed) == 1
    assert f"{typed}\n</textarea>" in call(url, "/search", urlencode({"text": typed}))[1]
