"""What a bot that runs unattended meets: signals, a second bot, backups, a full disk, upgrades."""
import json
import re
import resource
import signal
import socket
import subprocess
from urllib.parse import urlsplit

import pytest

from crash_history import crash_history, days_ago, issue, match_ids, new_report
from feed_plugin import build_feed
from github_fixture import crash
from harness import PATIENCE, PROGRAM, call, sql, wait_for


class Feed:
    """A source whose polls submit what `offer` was last given."""

    def __init__(self, bot, plugins):
        self.bot, self.plugins = bot, plugins
        self.configure()

    def configure(self, more=""):
        self.bot.configure(f'plugin_dir = "{self.plugins}"\n'
                           f'feed "feed" {{ events = "events" poll_seconds = 1 }}\n{more}')

    def offer(self, *events):
        draft = self.bot.folder / "draft"
        draft.write_text(json.dumps([{"event": "report", **event} for event in events]))
        draft.rename(self.bot.folder / "events")


@pytest.fixture(scope="module")
def plugins(tmp_path_factory):
    return build_feed(tmp_path_factory.mktemp("plugins"))


@pytest.fixture
def feed(bot, plugins):
    return Feed(bot, plugins)


def wait_for_metric(bot, line):
    wait_for(lambda: f"\ncrashmatch_{line}\n" in call(bot.url, "/metrics")[1], line)


def wait_for_poll(bot, source):
    counted = re.compile(f'crashmatch_polls_total{{source="{source}"}} [1-9]')
    wait_for(lambda: counted.search(call(bot.url, "/metrics")[1]), "a poll")


def best_match(bot, name, *options):
    return match_ids(*bot.json_lines("triage", "--json", "-", *options, stdin=new_report(name)))[0]


def test_one_writer_at_a_time_and_any_number_of_readers(bot, feed):
    feed.offer(*crash_history())
    bot.serve()
    wait_for_metric(bot, "reports 12")
    (bot.folder / "alias.db").symlink_to(bot.database)
    for command in (["serve"], ["sync", "--db", "alias.db"], ["import", bot.write_history([])]):
        assert "another crashmatch is running on it" in bot.run(*command, status=1).stderr
    bot.run("check")
    assert best_match(bot, "Birch") == "acme/vm#2"
    bot.kill()
    bot.run("sync")


def test_a_backup_of_a_running_bot_restores(bot, feed):
    feed.offer(*crash_history())
    bot.serve()
    wait_for_metric(bot, "reports 12")
    bot.run("backup", "copy.db")
    copy = bot.folder / "copy.db"
    saved = copy.read_bytes()
    assert bot.run("export", "--db", copy).stdout == bot.run("export").stdout
    assert "exists already" in bot.run("backup", "copy.db", status=1).stderr
    assert copy.read_bytes() == saved
    assert {path.stat().st_mode & 0o777 for path in bot.folder.glob("*.db*")} == {0o600}

    feed.offer(issue(30, "Walnut"))
    wait_for_metric(bot, "reports 13")
    bot.stop()
    copy.rename(bot.database)
    assert best_match(bot, "Walnut") != "acme/vm#30"
    assert best_match(bot, "Birch") == "acme/vm#2"


def test_a_backup_of_nothing_fails(bot):
    assert "does not exist" in bot.run("backup", "copy.db", status=1).stderr
    assert not list(bot.folder.iterdir())


def test_sighup_takes_a_good_configuration_and_keeps_the_old_for_a_bad_one(bot, feed):
    bot.serve()
    feed.configure("no_such_key = 1")
    bot.process.send_signal(signal.SIGHUP)
    bot.wait_for_log("the old configuration stays in force: crashmatch.conf:4: no such option")
    feed.offer(issue(1, "Alder"))
    wait_for_metric(bot, "reports 1")

    (bot.folder / "more").write_text(json.dumps([{"event": "report", **issue(2, "Birch")}]))
    feed.configure('feed "second" { events = "more" }\ndatabase = "moved.db"')
    bot.process.send_signal(signal.SIGHUP)
    bot.wait_for_log("(?s)database takes effect at the next start.*the configuration is reloaded")
    wait_for_metric(bot, "reports 2")
    wait_for_poll(bot, "second")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_it_cleanly_with_a_request_half_sent(bot, feed, number):
    feed.offer(*crash_history())
    bot.serve()
    wait_for_metric(bot, "reports 12")
    with socket.create_connection(("127.0.0.1", urlsplit(bot.url).port)) as client:
        client.sendall(b"POST /api/triage HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
        assert call(bot.url, "/api/triage", {"title": "Answered once all is indexed"})[0] == 200
        bot.process.send_signal(number)
        assert bot.process.wait(PATIENCE) == 0
    bot.stop()
    assert not list(bot.folder.glob("*-wal"))
    assert "rebuilding" not in bot.run("triage", "-", stdin=new_report("Birch")).stderr


def test_a_port_in_use_is_named(bot):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        bot.configure("", listen=address)
        assert f"cannot listen on {address}: Address already in use" in bot.run(
            "serve", status=1).stderr


def test_a_full_disk_is_reported_and_recovered_from(bot, feed):
    bot.serve()
    wait_for_poll(bot, "feed")
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (20000, resource.RLIM_INFINITY))
    feed.offer(*crash_history())
    bot.wait_for_log("crashmatch.db: .*File too large")
    wait_for(lambda: call(bot.url, "/healthz")[0] == 503, "the health check to fail")
    assert call(bot.url, "/api/triage", {"title": "still answered"})[0] == 200

    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    wait_for_metric(bot, "reports 12")
    wait_for(lambda: call(bot.url, "/healthz")[0] == 200, "the health check to pass")
    bot.stop()
    assert sql(bot.database, "PRAGMA integrity_check") == [("ok",)]
    assert best_match(bot, "Birch") == "acme/vm#2"


def test_an_import_onto_a_full_disk_stores_nothing(bot):
    bot.run("import", bot.write_history(crash_history()[:1]))
    history = bot.write_history([issue(2, "Birch", body="long " * 100000)])
    result = subprocess.run(["prlimit", "--fsize=300000", PROGRAM, "import", history],
                            cwd=bot.folder, capture_output=True, text=True)
    assert result.returncode == 1 and "File too large" in result.stderr
    assert list(bot.reports()) == ["acme/vm#1"]


def test_a_report_that_makes_no_sense_is_set_aside_once(bot, feed):
    feed.offer(issue(1, "Alder"), issue(2, "Birch", created_at="yesterday"), issue(3, "Cedar"))
    assert 'acme/vm#2 is set aside: "created_at" must be a time' in bot.run("sync").stderr
    assert list(bot.reports()) == ["acme/vm#1", "acme/vm#3"]
    assert "set aside" not in bot.run("sync").stderr
    assert sql(bot.database, "SELECT subject FROM set_aside") == [("acme/vm#2",)]
    sql(bot.database, "UPDATE set_aside SET time = time - 8 * 86400")
    feed.offer(issue(2, "Birch"))
    bot.serve()
    wait_for_metric(bot, "reports 3")
    wait_for_metric(bot, "set_aside 0")


def test_a_damaged_row_does_not_block_the_rest(bot):
    bot.run("import", bot.write_history(crash_history()[:3]))
    sql(bot.database, "UPDATE reports SET head = '{' WHERE id = 'acme/vm#2'")
    assert "acme/vm#2 is damaged" in bot.run("export").stderr
    assert list(bot.reports()) == ["acme/vm#1", "acme/vm#3"]
    assert "#2]" not in bot.run("triage", "-", stdin=new_report("Birch")).stdout


def test_old_builds_lose_their_text_and_keep_their_counts(bot, feed):
    builds = [{"kind": "build", "id": f"ci/{age}", "project": "acme/vm", "job": "Nightly",
               "created_at": days_ago(age), "body": f"console-{age}-text\n{crash('Birch', age)}"}
              for age in (20, 10, 1)]
    feed.offer(*crash_history(), *builds)
    bot.run("sync")
    counts = ["SELECT report FROM occurrences WHERE kind = 'build' ORDER BY time",
              "SELECT build FROM recurrences WHERE issue = 'acme/vm#2' ORDER BY time"]
    expected = [[("ci/20",), ("ci/10",), ("ci/1",)]] * 2
    assert [sql(bot.database, query) for query in counts] == expected

    feed.offer()
    feed.configure("keep_builds_days = 5")
    assert "removed the text of 2 builds" in bot.run("sync").stderr
    assert [name for name in bot.reports() if name.startswith("ci/")] == ["ci/1"]
    assert len(bot.reports()) == 13
    assert [sql(bot.database, query) for query in counts] == expected
    stored = bot.database.read_bytes()
    assert b"console-1-text" in stored and b"console-20-text" not in stored


@pytest.mark.parametrize("change, cause", [
    ("PRAGMA user_version = 999", "was written by a newer crashmatch"),
    ("PRAGMA application_id = 0", "is not a crashmatch database")])
def test_a_database_that_is_not_understood_is_left_alone(bot, change, cause):
    history = bot.write_history(crash_history()[:1])
    bot.run("import", history)
    sql(bot.database, change)
    before = bot.database.read_bytes()
    for command in (["serve"], ["import", history], ["export"], ["check"]):
        assert f"{bot.database} {cause}" in bot.run(*command, status=1).stderr
    assert bot.database.read_bytes() == before


def test_an_empty_file_is_migrated_to_the_current_schema(bot):
    bot.database.touch()
    bot.run("import", bot.write_history(crash_history()[:1]))
    assert sql(bot.database, "PRAGMA user_version") == [(2,)]
    assert sql(bot.database, "PRAGMA journal_mode") == [("wal",)]
    assert list(bot.reports()) == ["acme/vm#1"]


def test_a_new_version_of_the_rules_extracts_again(bot):
    bot.run("import", bot.write_history(crash_history()))
    before = bot.run("export").stdout
    sql(bot.database, "UPDATE notes SET value = 'older' WHERE key = 'extraction'")
    sql(bot.database, "UPDATE reports SET head = json_remove(head, '$.signatures')")
    assert "the rules have changed" in bot.run("import", bot.write_history([])).stderr
    assert bot.run("export").stdout == before


def test_serve_extracts_again_in_the_background_and_resumes(bot):
    bot.run("import", bot.write_history([issue(number, "Hot") for number in range(1, 801)]))
    (bot.folder / "own.rules").write_text("rename ^Hot => Warm\n")
    bot.configure('rules = {"own.rules"}')
    bot.serve()
    bot.kill()
    assert "has been extracted again" not in bot.log.split("listening on")[0]
    # The newest were done first, so a run that resumes leaves this one as it is.
    sql(bot.database, "UPDATE reports SET head = json_remove(head, '$.signatures')"
                      " WHERE id = 'acme/vm#800'")
    bot.serve()
    wait_for(lambda: not sql(bot.database, "SELECT 1 FROM notes WHERE key = 'renewal'"), "the end")
    bot.stop()
    tops = [found["frames"][0] for report in bot.reports().values()
            for found in report.get("signatures", [])]
    assert tops == ["WarmTable::find_hot"] * 799


def test_extracting_again_keeps_a_plugins_own_signatures(bot, feed):
    own = {"format": "sensor", "kind": "overheat", "fingerprint": "rack-4", "own": True}
    feed.offer({"id": "lab/1", "project": "lab", "body": crash("Hot"), "signatures": [own]})
    bot.run("sync")
    feed.offer()
    (bot.folder / "own.rules").write_text("rename ^Hot => Warm\n")
    feed.configure('rules = {"own.rules"}')
    bot.run("sync")
    signatures = {found["format"]: found for found in bot.reports()["lab/1"]["signatures"]}
    assert own.items() <= signatures["sensor"].items()
    assert signatures["hotspot"]["frames"][0] == "WarmTable::find_hot"


def test_a_dry_run_that_is_rolled_back_is_not_printed(bot, github, repository):
    github.configure(bot)
    bot.run("sync")
    repository.open_issue("It crashes", crash("Known", 1))
    sql(bot.database, "CREATE TRIGGER refuse BEFORE INSERT ON replies WHEN new.printed NOT NULL"
                      " BEGIN SELECT RAISE(ABORT, 'no room'); END")
    assert "Would" not in bot.run("sync", status=1).stdout
    sql(bot.database, "DROP TRIGGER refuse")
    assert bot.run("sync").stdout.count("Would comment on acme/vm#2") == 1
