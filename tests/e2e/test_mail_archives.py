"""Mail archives over HTTP."""
import gzip
import itertools
import json
import urllib.request

import pytest

from crashes import LOOPS, MARKING, crash, site, top_frames
from harness import SHARED, needs_corpus
from loopback import LOGIN_PAGE, NOT_FOUND, SERVER_ERROR, Reply
from mail_archives import DAY, Exports, HyperKitty, Letter, messages_in, quoted, section

FRAME = "j  java.lang.Thread.run()V+11 java.base@21.0.2"


@pytest.fixture
def hyperkitty(tmp_path):
    pytest.importorskip("hyperkitty", reason="python3-django-hyperkitty is not installed")
    (tmp_path / "hyperkitty").mkdir()
    server = HyperKitty(tmp_path / "hyperkitty")
    yield server
    server.close()


def sync(bot):
    bot.run("sync")
    return bot.reports()


def test_a_real_hyperkitty(bot, hyperkitty):
    root = Letter("root", "Crash while marking in Zürich", f"From a test:\n{crash()}{FRAME}",
                  age=25 * DAY, files={"hs_err_pid5.log.gz": gzip.compress(crash(LOOPS).encode())})
    reply = root.reply("reply", quoted(root.body) + "\n\nWhich flags?", age=12 * DAY)
    hyperkitty.archive("gc-dev", Letter("old", "Old", "Too old", age=90 * DAY), root, reply)
    hyperkitty.archive("runtime-dev", root)
    archive = hyperkitty.url("gc-dev")
    bot.configure(section(archive, "history_days = 30"))
    assert "a HyperKitty list" in bot.run("check").stdout

    [thread] = sync(bot).values()
    assert (thread["id"], thread["title"], thread["body"]) == (root.id, root.subject, root.body)
    assert top_frames(thread) == [site(MARKING)]
    assert top_frames(thread["attachments"][0]) == [site(LOOPS)]
    assert not top_frames(thread["comments"][0])
    as_json = thread["url"].replace("/list/", "/api/list/") + "?format=json"
    with urllib.request.urlopen(as_json) as page:
        assert json.load(page)["subject"] == root.subject
    [triage] = bot.json_lines("triage", "--json", thread["url"])
    assert triage["id"] == root.id and site(MARKING) in top_frames(triage)

    today = reply.reply("today", "These.", age=0)
    hyperkitty.archive("gc-dev", today)
    bot.configure(section(archive, "history_days = 30") +
                  section(hyperkitty.url("runtime-dev"), "history_days = 30", "runtime-dev"))
    [thread] = sync(bot).values()
    assert [comment["id"] for comment in thread["comments"]] == [reply.id, today.id]

    bot.configure(section(hyperkitty.url("absent")))
    assert "HTTP 404" in bot.run("sync", status=1).stderr


@pytest.mark.parametrize("damage, salvaged", [
    (lambda packed: packed[:-40], {"<first@example.org>"}),
    (lambda packed: packed.replace(b"<first@", b"<fir#t@"), set())], ids=["cut", "corrupt"])
def test_a_damaged_export_is_logged_once_and_tried_again(bot, damage, salvaged):
    with Exports() as exports:
        exports.letters = [Letter("first", "One", "Text", age=40 * DAY),
                           Letter("second", "Two", "Text " * 12, age=40 * DAY),
                           Letter("recent", "Three", "Text")]
        exports.damage = lambda packed: damage(packed) if b"<first@" in packed else packed
        bot.configure(section(exports.url, "history_days = 50"))
        log = bot.run("sync").stderr + bot.run("sync").stderr
        assert log.count(exports.url) == log.count("the gzip data is") == 1, log
        assert set(bot.reports()) == salvaged | {"<recent@example.org>"}

        exports.damage = lambda packed: packed
        assert set(sync(bot)) == {letter.id for letter in exports.letters}


@pytest.mark.parametrize("blocks, cause", [(1, "the connection broke"), (65, "over the limit")],
                         ids=["dropped", "oversized"])
def test_an_export_that_never_arrives_whole_holds_up_no_later_mail(bot, blocks, cause):
    with Exports() as exports:
        exports.letters = [Letter("first", "One", "Text", age=40 * DAY),
                           Letter("recent", "Two", "Text")]
        exports.damage = lambda packed: (
            itertools.repeat(bytes(1 << 20), blocks) if b"<first@" in packed else packed)
        bot.configure(section(exports.url, "history_days = 50"))
        assert cause in bot.run("sync").stderr
        assert set(bot.reports()) == {"<recent@example.org>"}

        exports.damage = lambda packed: packed
        assert set(sync(bot)) == {letter.id for letter in exports.letters}


def test_a_pipermail_list_that_does_not_exist_is_no_empty_one(bot, pipermail):
    pipermail.letters = [Letter("root", "Crash", "Text", age=70 * DAY)]
    bot.configure(section(pipermail.url, "history_days = 100"))
    pipermail.faults = {"": NOT_FOUND}
    assert "there is no such list; check archive" in bot.run("sync", status=1).stderr
    pipermail.faults = {}
    assert set(sync(bot)) == {"<root@example.org>"}


@pytest.mark.parametrize("suffix", [".txt", ".txt.gz"])
def test_pipermail(bot, pipermail, suffix):
    pipermail.suffix = suffix
    root = Letter("root", "[gc-dev] Crash & <burn>", crash() + FRAME, age=70 * DAY)
    reply = root.reply("reply", "Which flags?", age=0)
    pipermail.letters = [Letter("old", "Old", "Too old", age=200 * DAY), root, reply]
    bot.configure(section(pipermail.url, "history_days = 100"))
    assert "a pipermail archive" in bot.run("check").stdout
    [thread] = sync(bot).values()
    assert (thread["body"], thread["url"]) == (root.body, pipermail.page_of(root))

    pipermail.calls.clear()
    bot.run("sync")
    assert pipermail.calls and not pipermail.calls_to(f"html|{pipermail.month_of(root)}")

    pipermail.letters.append(reply.reply("new", "These.", age=0))
    assert len(sync(bot)[root.id]["comments"]) == 2
    [triage] = bot.json_lines("triage", "--json", pipermail.page_of(root))
    assert (triage["id"], top_frames(triage)) == (root.id, [site(MARKING)])


def test_pipermail_recovers_from_a_login_page_and_a_failed_attachment(bot, pipermail):
    path = "attachments/20260105/1a2b/attachment.log"
    notices = "".join("-------------- next part --------------\n"
                      f"A non-text attachment was scrubbed...\nName: {name}\nSize: 9 bytes\n"
                      f"URL: <{url}>\n" for name, url in [
                          ("hs_err_pid5.log", pipermail.url + path),
                          ("signature.asc", pipermail.url + "attachments/1.sig")])
    pipermail.letters = [Letter("root", "Crash", f"The log is attached.\n{notices}", age=70 * DAY)]
    pipermail.files[path] = crash()
    bot.configure(section(pipermail.url, "history_days = 100"))
    pipermail.faults = {"": LOGIN_PAGE}
    log = bot.run("sync", status=1).stderr
    assert log.count(pipermail.url) == 1 and "login page" in log

    pipermail.faults = {"attachments": SERVER_ERROR}
    assert bot.run("sync").stderr.count(path) == 1
    assert len(messages_in(bot.reports())) == 1

    pipermail.faults = {}
    [thread] = sync(bot).values()
    assert [top_frames(part) for part in thread["attachments"]] == [[site(MARKING)]]
    assert not pipermail.calls_to("sig$")


@needs_corpus
def test_triage_reads_a_real_pipermail_page(bot, pipermail):
    [page] = (SHARED / "corpus/logs/mail/openjdk_html").glob("*017402.html")
    pipermail.faults = {"": Reply(page.read_bytes())}
    bot.configure(section(pipermail.url))
    [triage] = bot.json_lines("triage", "--json", f"{pipermail.url}2026-January/017402.html")
    assert triage["id"].strip("<>").replace("@", "%40") in page.read_text()
