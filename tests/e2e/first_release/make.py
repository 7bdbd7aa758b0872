"""Wrote the data files of this folder, with the first release (commit 763c7f0) and its own sample
project. They stand for what users have on disk, so they are not to be made again with a later one.

    make.py CHECKOUT    # of that commit, built in CHECKOUT/build
"""
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = Path(sys.argv[1]).resolve()
os.environ["CRASHMATCH_BUILD"] = str(CHECKOUT / "build")
sys.path.insert(0, str(CHECKOUT / "tests/e2e"))

from github_fixture import LONG_AGO, TOKEN, GitHub, crash, refusal, sample_history  # noqa: E402
from harness import Bot  # noqa: E402


def keep(name, content):
    (HERE / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


def train(bot, github):
    github.configure(bot)
    bot.run("--db", "training.db", "sync")
    history = bot.write_history(bot.json_lines("--db", "training.db", "export"))
    # One reading of the sample project is under the least that training takes.
    bot.run("train", history, history, "-o", "weights.json")


def install(bot, github):
    for name in "crashmatch.conf", "own.rules":
        shutil.copy(HERE / name, bot.folder)
    for name in "plugins", "spool":
        (bot.folder / name).mkdir()
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "glib-2.0", "jansson"])
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{HERE}", HERE / "spool.c", *flags.split(),
                    "-o", bot.folder / "plugins/spool.so"], check=True)
    bot.environment.update(HUB_API=github.api, HUB_TOKEN=TOKEN)


def live_through_a_day(bot, github, vm):
    """Returns the numbers of the issues, by what became of their comments."""
    names = ["posted", "silenced", "deleted", "reply lost", "waiting"]
    originals = [vm.open_issue(f"Crash {index}", crash(f"Case{index}"), at=LONG_AGO)
                 for index in range(len(names))]
    bot.run("sync")
    numbers = {name: vm.open_issue(f"The VM died, case {index}", crash(f"Case{index}", 1))
               for index, name in enumerate(names[:3])}
    (bot.folder / "spool/1.log").write_text(crash("Case4", 2, fenced=False))
    bot.run("sync")
    vm.comment(numbers["silenced"], "/crashmatch quiet", "gc-dev")
    vm.comment(originals[0], f"/crashmatch not #{originals[1]}", "gc-dev")
    bot.run("sync")
    vm.delete_comment(vm.comments_on(numbers["deleted"])[0]["id"])
    vm.edit_issue(numbers["deleted"], body=crash("Case1", 3))
    bot.run("sync")
    for index, name in enumerate(names[3:], 3):
        path = f"POST .*/issues/{vm.last_number + 1}/comments"
        if name == "reply lost":
            github.lose_reply(path)
            github.fault(path.replace("POST", "GET"), github.answer_normally)
        github.fault(path.replace("POST", "GET"), refusal(502, "Bad Gateway"), times=-1)
        numbers[name] = vm.open_issue(f"The VM died, case {index}", crash(f"Case{index}", 1))
    bot.run("sync", status=1)
    return numbers


with tempfile.TemporaryDirectory() as folder:
    bot, github = Bot(Path(folder)), GitHub()
    vm, vault = github.create(sample_history.NAME), github.create("example/vault", private=True)
    sample_history.populate(vm)
    vault.open_issue("A customer's crash", crash("Secret"), at=LONG_AGO)
    train(bot, github)
    install(bot, github)
    numbers = live_through_a_day(bot, github, vm)
    keep("export.jsonl", bot.run("export").stdout.encode())
    triage = bot.run("triage", "--json", f"{vm.name}#{numbers['posted']}").stdout
    keep("triage.json", triage.encode())
    keep("crashmatch.db", bot.database.read_bytes())
    keep("weights.json", (bot.folder / "weights.json").read_bytes())
    keep("forge.json", json.dumps({"numbers": numbers, "repositories": [
        {"id": each.id, "name": each.name, "private": each.private,
         "permissions": each.permissions, "contents": each.contents,
         "issues": list(each.issues.values()), "comments": list(each.comments.values()),
         "files": each.changed_files} for each in (vm, vault)]}).encode())
    github.close()
