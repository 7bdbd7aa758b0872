"""Installs the last commit in both documented ways, deletes the clone, and uses the program.

Each compiles everything, so CI leaves this file out. As root, in a container or the like:
    /usr/bin/python3 -m pytest tests/e2e/fresh_install.py
"""
import os
import pwd
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import ROOT
from installed import InstalledBot, do_the_main_job, open_folder, shell  # noqa: F401
from test_promises import assert_whole, unpack


@pytest.fixture
def clone(tmp_path):
    shell("git", "clone", "--quiet", ROOT.as_uri(), tmp_path / "clone")
    return tmp_path / "clone"


def upgrade_the_first_release(bot):
    bot.database.write_bytes(unpack("crashmatch.db"))
    shutil.chown(bot.database, bot.account["user"])
    assert "older format" in bot.run("check").stdout
    bot.run("import", bot.write_history([]))
    assert "older format" not in bot.run("check").stdout
    assert_whole(bot.reports())


def test_from_a_clone_into_a_prefix(clone, open_folder, github, jenkins, jira):  # noqa: F811
    prefix = open_folder / "prefix"
    shell("meson", "setup", "build-install", "--prefix", prefix, "-Dtests=false", cwd=clone)
    shell("meson", "install", "-C", "build-install", cwd=clone)
    shutil.rmtree(clone)
    do_the_main_job(InstalledBot(prefix / "bin/crashmatch", open_folder), github, jenkins, jira)


@pytest.mark.skipif(os.geteuid() != 0, reason="dpkg needs root")
def test_from_the_package(clone, open_folder, github, jenkins, jira):  # noqa: F811
    program = Path("/usr/bin/crashmatch")
    if program.exists() or "crashmatch" in (account.pw_name for account in pwd.getpwall()):
        pytest.skip("crashmatch is installed here, and this test would remove it")
    package = shell("contrib/build-deb", open_folder, cwd=clone).strip()
    shutil.rmtree(clone)
    try:
        shell("dpkg", "--install", package)
        assert pwd.getpwnam("crashmatch").pw_shell.endswith("nologin")
        assert f"ExecStart={program} " in Path("/usr/lib/systemd/system/crashmatch.service"
                                               ).read_text()
        do_the_main_job(InstalledBot(program, open_folder), github, jenkins, jira)
        upgrade_the_first_release(InstalledBot(program, open_folder))
    finally:
        shell("dpkg", "--purge", "crashmatch")
        subprocess.run(["userdel", "crashmatch"])
    assert not program.exists()
