"""A damaged or full disk, and histories at the edge of their limits."""
import sqlite3
import subprocess
from contextlib import closing

from crash_history import crash_history, issue, new_report
from harness import PROGRAM, call, wait_for


def zero_first_page_of(database, table):
    with closing(sqlite3.connect(database)) as connection:
        (page, size), = connection.execute(
            "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?",
            [table])
    with open(database, "r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))


def test_check_finds_a_damaged_page_wherever_it_is(bot):
    bot.run("import", bot.write_history(crash_history()))
    assert "crashmatch.db: ok" in bot.run("check").stdout
    whole = bot.database.read_bytes()
    for table in "reports", "reports_by_url", "cursors":
        bot.database.write_bytes(whole)
        zero_first_page_of(bot.database, table)
        result = bot.run("check", status=1)
        assert "crashmatch.db is damaged" in result.stderr and "db: ok" not in result.stdout


def test_the_health_check_fails_once_a_read_has(bot):
    bot.configure("")
    bot.run("import", bot.write_history([issue(1, "Alder", comments=[{"body": "Again."}])]))
    zero_first_page_of(bot.database, "pieces")
    for path, body in [("/api/triage", {"body": new_report("Alder")}),
                       ("/api/report?id=acme/vm%231", None)]:
        bot.serve()
        assert call(bot.url, path, body)[0] >= 500
        wait_for(lambda: call(bot.url, "/healthz")[0] == 503, "the health check to fail")
        bot.wait_for_log("the database is damaged")
        bot.stop()


def test_the_health_check_fails_once_a_search_of_titles_has(bot):
    bot.configure("")
    bot.run("import", bot.write_history([issue(1, "Alder")]))
    zero_first_page_of(bot.database, "reports_with_titles")
    bot.serve()
    assert call(bot.url, "/api/search?q=Alder")[0] >= 500
    wait_for(lambda: call(bot.url, "/healthz")[0] == 503, "the health check to fail")


def test_the_status_of_an_import_says_whether_it_was_stored(bot):
    history = bot.write_history(crash_history())
    bot.run("import", bot.write_history([issue(20, "Walnut")], "first.jsonl"))
    before = bot.database.read_bytes()
    warned = False
    for kibibytes in range(256, 1200, 64):
        for path in bot.folder.glob("crashmatch.db*"):
            path.unlink()
        bot.database.write_bytes(before)
        limit = f"--fsize={kibibytes << 10}"
        result = subprocess.run(["prlimit", limit, PROGRAM, "import", history],
                                cwd=bot.folder, capture_output=True, text=True)
        with closing(sqlite3.connect(bot.database)) as connection:
            (stored,), = connection.execute("SELECT count(*) FROM reports")
        assert (result.returncode, stored) in [(1, 1), (0, 13)], result.stderr
        if warned := "every report is stored" in result.stderr:
            break
    assert warned


def test_an_export_of_a_very_long_thread_imports(bot):
    """The bulk is spaces inside each comment, which count toward the limits and cost little."""
    comments = [{"id": str(number), "body": "MORE"} for number in range(1100)]
    bot.run("import", bot.write_history([issue(1, "Alder", comments=comments)]))
    exported = bot.run("export").stdout
    long = exported.replace('"MORE"', '"MORE"' + " " * 65000)
    assert len(long) > 64 << 20
    bot.run("--db", "copy.db", "import", "-", stdin=long)
    assert bot.run("--db", "copy.db", "export").stdout == exported
