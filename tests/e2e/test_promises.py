"""What the first release wrote, and what was written against it, still works. first_release/make.py
says how its files came to be."""
import gzip
import itertools
import json
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from github_fixture import TOKEN, bot_comments, crash, links
from harness import PROGRAM, sql

RELEASE = Path(__file__).with_name("first_release")
DERIVED_KEYS = {"rules", "signatures"}


def unpack(name):
    return gzip.decompress((RELEASE / f"{name}.gz").read_bytes())


FORGE = json.loads(unpack("forge.json"))
NUMBERS = FORGE["numbers"]
EXPORT = [json.loads(line) for line in unpack("export.jsonl").splitlines()]


def assert_holds(now, then, where):
    """Everything that was there still is. Signatures follow the rules of the day."""
    if isinstance(then, dict):
        assert not then.get("signatures") or now["signatures"], where
        for key in then.keys() - DERIVED_KEYS:
            assert_holds(now.get(key), then[key], f"{where} {key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for item_now, item_then in zip(now, then):
            assert_holds(item_now, item_then, where)
    else:
        assert now == then, where


def assert_whole(reports):
    for report in EXPORT:
        assert_holds(reports[report["id"]], report, report["id"])


def key_paths(value, path=""):
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in key_paths(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, path)}
    return {path}


def restore(github, saved):
    """Puts a repository back as the old bot last saw it, under the same ids."""
    def next_id(wanted):
        github.forge.ids = itertools.count(wanted)

    next_id(saved["id"])
    repository = github.create(saved["name"], saved["private"])
    repository.permissions |= saved["permissions"]
    repository.contents |= saved["contents"]
    for issue in saved["issues"]:
        next_id(issue["id"])
        number, author, at = issue["number"], issue["user"]["login"], issue["created_at"]
        if str(number) in saved["files"]:
            repository.merge(issue["title"], saved["files"][str(number)], author, issue["body"], at,
                             number=number)
        else:
            repository.open_issue(
                issue["title"], issue["body"], author, at, number=number,
                labels=[label["name"] for label in issue["labels"]],
                assignees=[user["login"] for user in issue["assignees"]],
                **{key: issue[key] for key in ("state", "state_reason", "closed_at", "updated_at")})
    for comment in saved["comments"]:
        next_id(comment["id"])
        repository.comment(comment["number"], comment["body"], comment["user"]["login"],
                           comment["created_at"])
    next_id(10000)
    return repository


@pytest.fixture(scope="module")
def old_plugin(tmp_path_factory):
    plugin = tmp_path_factory.mktemp("plugins") / "spool.so"
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "glib-2.0", "jansson"])
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{RELEASE}", RELEASE / "spool.c", *flags.split(),
                    "-o", plugin], check=True)
    return plugin


@pytest.fixture
def vm(bot, github, old_plugin):
    """The old installation, and its public repository."""
    for name in "crashmatch.conf", "own.rules":
        shutil.copy(RELEASE / name, bot.folder)
    for name in "crashmatch.db", "weights.json":
        (bot.folder / name).write_bytes(unpack(name))
    for name in "plugins", "spool":
        (bot.folder / name).mkdir()
    shutil.copy(old_plugin, bot.folder / "plugins")
    bot.environment.update(HUB_API=github.api, HUB_TOKEN=TOKEN)
    return [restore(github, saved) for saved in FORGE["repositories"]][0]


def test_after_the_upgrade_nothing_is_missing_and_nothing_is_posted_twice(bot, vm):
    counted = sql(bot.database, "SELECT issue, build FROM recurrences")
    bot.run("import", bot.write_history([]))
    assert_whole(bot.reports())
    assert counted and set(counted) <= set(sql(bot.database,
                                               "SELECT issue, build FROM recurrences"))
    assert not bot_comments(vm, NUMBERS["waiting"])

    again = vm.open_issue("The VM died again", crash("Case0", 7))
    secret = vm.open_issue("The VM died otherwise", crash("Secret", 7))
    (bot.folder / "spool/2.log").write_text(crash("TillWorker7", fenced=False))
    bot.run("sync")
    assert {name: len(bot_comments(vm, number)) for name, number in NUMBERS.items()} == {
        "posted": 1, "silenced": 1, "deleted": 0, "reply lost": 1, "waiting": 1}
    assert links(bot_comments(vm, again)[0], vm, NUMBERS["posted"] - 5)
    assert "vault" not in "".join(bot_comments(vm, secret))
    assert not sql(bot.database, "SELECT * FROM outbox")

    (triage,) = bot.json_lines("triage", "--json", "nightly/2.log")
    assert triage["signatures"][0]["frames"][0] == "TillWorkerTable::find_tillworker7"
    assert triage["signatures"][0]["subsystem"] == "till"
    assert triage["assignees"][0]["name"] == "till-dev"


def test_commands_that_read_work_on_the_old_database_and_leave_it_as_it_is(bot, vm):
    before = bot.database.read_bytes()
    assert_whole(bot.reports())
    assert "older format" in bot.run("check", "--offline").stdout
    old = json.loads(unpack("triage.json"))
    (new,) = bot.json_lines("triage", "--json", old["id"])
    assert key_paths(old) <= key_paths(new)
    assert new["matches"][0]["id"] == old["matches"][0]["id"]
    (pasted,) = bot.json_lines("triage", "--json", "-", stdin=f"Died\n{crash('Case3', 9)}")
    assert pasted["matches"][0]["verdict"] == "duplicate"
    assert bot.json_lines("evaluate", "--json")
    assert bot.database.read_bytes() == before
    assert not list(bot.folder.glob("*index*"))


@pytest.mark.parametrize("version", [1, 999])
def test_a_backup_keeps_the_format(bot, version):
    bot.database.write_bytes(unpack("crashmatch.db"))
    sql(bot.database, f"PRAGMA user_version = {version}")
    bot.run("backup", "copy.db")
    for query in "PRAGMA user_version", "SELECT * FROM outbox", "SELECT * FROM reports":
        assert sql(bot.folder / "copy.db", query) == sql(bot.database, query)
    assert sql(bot.database, "PRAGMA user_version") == [(version,)]


def test_a_migration_that_is_cut_short_loses_nothing(bot):
    bot.database.write_bytes(unpack("crashmatch.db"))
    command = [PROGRAM, "import", bot.write_history([])]
    refused = subprocess.run(["prlimit", "--fsize=100000", *command], cwd=bot.folder,
                             capture_output=True, text=True)
    assert refused.returncode == 1 and "File too large" in refused.stderr
    assert sql(bot.database, "PRAGMA user_version") == [(1,)]

    log = bot.folder / "crashmatch.db-wal"
    with subprocess.Popen(command, cwd=bot.folder, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (log.exists() and log.stat().st_size):
            time.sleep(0.001)
        process.kill()
    bot.run(*command[1:])
    assert_whole(bot.reports())
    assert len(sql(bot.database, "SELECT * FROM outbox")) == 2


def test_the_old_export_imports_whole(bot):
    bot.run("import", RELEASE / "export.jsonl.gz")
    assert_whole(bot.reports())
