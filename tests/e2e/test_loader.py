"""A plugin from outside the tree is loaded, and a broken one is refused by name."""
import json

import pytest

from feed_plugin import build_feed

SECTION = 'plugin_dir = "added"\nfeed "nightly" { events = "events.json" }'


def test_an_added_plugin_feeds_the_store(bot):
    build_feed(bot.folder / "added")
    (bot.folder / "events.json").write_text(json.dumps(
        [{"event": "report", "id": "nightly/1", "project": "acme/vm", "title": "It failed"}]))
    bot.configure(SECTION)
    bot.run("sync")
    (report,) = bot.reports().values()
    assert (report["title"], report["source"]) == ("It failed", "nightly")


@pytest.mark.parametrize("macro, cause", [
    ("MAJOR=2", "built for ABI 2.1, and this host has 1."),
    ("MAJOR=0", "built for ABI 0.1, and this host has 1."),
    ("MINOR=99", "built for ABI 1.99"),
    ('NAME="other"', 'does not bear the name "feed"'),
    ("NAME=NULL", 'does not bear the name "feed"'),
    ("POLL=NULL", "lacks one of start, stop and poll"),
    ("POLL=nowhere_defined", "undefined symbol: nowhere_defined"),
    ("VERIFY=accept_all", "only one of verify and receive"),
    ("crashmatch_plugin=misnamed", "does not export crashmatch_plugin"),
])
def test_a_mismatched_plugin_is_refused(bot, macro, cause):
    folder = build_feed(bot.folder / "added", macro)
    bot.configure(SECTION)
    message = bot.run("sync", status=1).stderr
    assert f"crashmatch.conf:3: the plugin {folder}/feed.so is refused: " in message
    assert cause in message
    assert not bot.database.exists()


def test_a_file_that_is_no_library_is_refused(bot):
    (bot.folder / "added").mkdir()
    (bot.folder / "added" / "feed.so").write_text("not a library\n" * 100)
    bot.configure(SECTION)
    assert "feed.so is refused" in bot.run("check", status=1).stderr


def test_a_missing_plugin_is_named(bot):
    bot.configure(SECTION)
    assert (f'crashmatch.conf:3: unknown section "feed": there is no plugin {bot.folder}/added/'
            in bot.run("check", status=1).stderr)


def test_a_plugin_says_why_it_refuses_its_options(bot):
    build_feed(bot.folder / "added")
    bot.configure('feed "nightly" { }\nplugin_dir = "${ADDED}"', ADDED="added")
    assert ('crashmatch.conf:2: feed "nightly": events is required'
            in bot.run("check", status=1).stderr)


def test_an_added_plugin_replaces_a_shipped_one(bot):
    build_feed(bot.folder / "added", 'NAME="jira"', name="jira")
    bot.configure('plugin_dir = "added"\njira "own" { events = "none" }')
    assert "ok, 1 source\n" in bot.run("check").stdout
