"""Usage, exit codes, and `triage`."""
import gzip
import json
import re
import subprocess

import pytest

from crash_history import crash_history, issue, match_ids, new_report
from harness import PROGRAM, ROOT, Bot

COMMANDS = ["serve", "sync", "check", "triage", "digest", "duplicates", "submit", "import",
            "export", "backup", "extract", "suspects", "replay", "train", "evaluate"]


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    bot = Bot(tmp_path_factory.mktemp("stocked"))
    later = [issue(20, "Cedar"), issue(21, "Walnut", "acme/secret", private=True)]
    bot.run("import", bot.write_history(crash_history() + later))
    return bot


def test_help_and_version(bot):
    assert re.findall(r"^  ([a-z]+)", bot.run("--help").stdout, re.M) == COMMANDS
    assert re.fullmatch(r"crashmatch \d+\.\d+\.\d+\n", bot.run("--version").stdout)
    assert bot.run("help", "triage").stdout == bot.run("triage", "--help").stdout
    assert not list(bot.folder.iterdir())


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manuals_name_every_option(bot, command):
    usage = bot.run(command, "--help").stdout
    options = set(re.findall(r"^  (?:-[^h], )?(--[a-z-]+)", usage, re.M))
    assert {"--config", "--db"} <= options
    for page in ("docs/commands.md", "contrib/crashmatch.1"):
        text = (ROOT / page).read_text().replace("\\-", "-")
        assert not [word for word in [command, *options] if word not in text], page


@pytest.mark.parametrize("words, cause", [
    ([], "COMMAND"), (["--db"], "COMMAND"), (["trage"], "there is no command trage"),
    (["--json", "triage", "-"], "a command must come before --json"),
    (["--dbs", "x", "export"], "--dbs"), (["export", "--fast"], "--fast"),
    (["export", "more"], "unexpected argument more"), (["import"], "an argument is missing"),
    (["import", "h", "--db"], "--db"), (["import", "h", "--db", ""], "empty"),
    (["triage"], "give one file"), (["triage", "-", "--latest", "3"], "give one file"),
    (["triage", "--latest", "few"], "few"), (["serve", "vm"], "OWNER/REPO"),
    (["sync"], "no source is configured"), (["sync", "a/b", "--event", "issues"], "go together"),
])
def test_wrong_usage_exits_with_2_and_makes_no_file(bot, words, cause):
    result = bot.run(*words, status=2)
    assert cause in result.stderr and not result.stdout
    assert not list(bot.folder.iterdir())


def test_global_options_stand_before_or_after(bot):
    (bot.folder / "own.conf").write_text('database = "configured.db"')
    history = bot.write_history(crash_history()[:1])
    bot.run("--config", "own.conf", "import", history)
    bot.run("import", history, "--config=own.conf", "--db", ":memory:")
    for options in (["--db=configured.db", "export"], ["export", "--config", "own.conf"],
                    ["--config", "own.conf", "--db", ":memory:", "export"]):
        assert [report["id"] for report in bot.json_lines(*options)] == ["acme/vm#1"]
    assert not bot.database.exists()


def test_output_that_cannot_be_written_is_a_failure(stocked):
    with open("/dev/full", "w") as full:
        result = subprocess.run([PROGRAM, "export"], cwd=stocked.folder, stdout=full,
                                stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and "No space left" in result.stderr


def test_triage_prints_the_comment_and_stores_nothing(stocked):
    before = stocked.reports()
    comment = stocked.run("triage", "-", stdin=new_report("Birch")).stdout
    assert comment.startswith("**Same failure as** [#2](https://forge.example/acme/vm/issues/2)")
    assert stocked.reports() == before


@pytest.mark.parametrize("save", [
    str.encode, lambda text: text.encode("utf-8-sig"), lambda text: text.encode("utf-16"),
    lambda text: text.replace("\n", "\r\n").encode(), lambda text: f"\n\n{text}".rstrip().encode(),
    lambda text: gzip.compress(text.encode()),
], ids=["plain", "BOM", "UTF-16", "CRLF", "blank lines", "gzip"])
def test_triage_reads_a_file_however_it_was_saved(stocked, tmp_path, save):
    (tmp_path / "report").write_bytes(save(new_report("Birch")))
    (triage,) = stocked.json_lines("triage", "--json", tmp_path / "report")
    assert (match_ids(triage)[0], triage["matches"][0]["verdict"]) == ("acme/vm#2", "duplicate")
    assert triage["signatures"][0]["frames"][0] == "BirchTable::find_birch"


def test_a_stored_report_is_triaged_on_what_came_before(stocked):
    (first,) = stocked.json_lines("triage", "--json", "acme/vm#3")
    assert set(match_ids(first)) <= {"acme/vm#1", "acme/vm#2"}
    (again,) = stocked.json_lines("triage", "--json",
                                  "https://forge.example/acme/vm/issues/20#issuecomment-5")
    assert (again["id"], match_ids(again)[0]) == ("acme/vm#20", "acme/vm#3")
    latest = stocked.run("triage", "--latest", "2", "--project", "acme/vm").stdout
    assert re.findall(r"^=== (\S+):", latest, re.M) == ["acme/vm#12", "acme/vm#20"]


def test_private_evidence_needs_asking_for(stocked):
    report = new_report("Walnut")
    assert "acme/secret" not in stocked.run("triage", "--json", "-", stdin=report).stdout
    (triage,) = stocked.json_lines("triage", "--json", "--private", "-", stdin=report)
    assert match_ids(triage)[0] == "acme/secret#21"


@pytest.mark.parametrize("subject, cause", [
    ("acme/vm#404", "is neither a file nor a stored report"), (".", "Is a directory"),
    ("-", "the report is empty"), ("/dev/zero", "over the limit of 64 MiB"),
    ("https://forge.example/acme/vm/issues/404", "belongs to no configured source"),
])
def test_triage_says_why_it_has_no_report(stocked, subject, cause):
    assert cause in stocked.run("triage", subject, status=1).stderr


def test_triage_without_a_database_says_so_and_makes_none(bot):
    result = bot.run("triage", "--json", "-", stdin=new_report("Birch"))
    assert "no history to compare with" in result.stderr
    assert json.loads(result.stdout)["matches"] == []
    assert not list(bot.folder.iterdir())
