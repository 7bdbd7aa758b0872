"""What a plugin declares is honoured: its actions, its structures' sizes and its hosts."""
import json
import re
import subprocess
from datetime import datetime, timezone
from pathlib import Path

import pytest

from crashes import MARKING, crash
from harness import ROOT
from loopback import Loopback, Reply


class Storage(Loopback):
    def answer(self, call):
        return Reply("over ten bytes" if call.path == "long" else "hello")


@pytest.fixture
def storage():
    with Storage() as server:
        yield server


def build_probe(bot, *macros):
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{ROOT}/host/include",
                    *(f"-D{macro}" for macro in macros),
                    Path(__file__).with_name("probe_plugin.c"), "-o", bot.folder / "probe.so"],
                   check=True)


def configure(bot, options, **environment):
    bot.configure(f'plugin_dir = "."\nprobe "p" {{ {options} }}', **environment)


def fetch(bot, allowed, url):
    configure(bot, f'allow = "{allowed}"\n url = "{url}"')
    result = bot.run("check", status=None)
    return result.stdout + result.stderr


@pytest.mark.parametrize("macros, expected", [
    (["ACTIONS=CM_COMMENT_ACTIONS"], ["0", "1"]),
    (["ACTIONS=CM_ACTION(CM_ASSIGN)"], []),
    ([], ["0", "1"]),
    (["ACTIONS=CM_ACTION(CM_ASSIGN)", "MINOR=0"], ["0", "1"]),
])
def test_a_plugin_gets_only_the_actions_that_it_declares(bot, macros, expected):
    build_probe(bot, *macros)
    configure(bot, "post = true")
    bot.run("sync")
    now = datetime.now(timezone.utc).isoformat()
    events = [{"event": "report", "id": f"acme/vm#{number}", "project": "acme/vm",
               "title": "Crash", "body": crash(MARKING, number), "created_at": created}
              for number, created in [(1, "2020-01-01T00:00:00Z"), (2, now)]]
    configure(bot, 'post = true\n events = "${EVENTS}"', EVENTS=json.dumps(events))
    assert re.findall(r"got action (\d)", bot.run("sync", status=None).stderr) == expected


def test_options_are_read_at_the_size_that_the_plugin_gives(bot, storage):
    build_probe(bot, "WIDE_OPTIONS")
    assert "hello" in fetch(bot, storage.url, storage.url)


def test_a_request_is_read_no_further_than_its_size(bot, storage):
    build_probe(bot)
    assert "over the limit of 10 bytes" in fetch(bot, storage.url, storage.url + "long")
    build_probe(bot, "REQUEST_SIZE=offsetof(CmRequest,max_bytes)")
    assert "over ten bytes" in fetch(bot, storage.url, storage.url + "long")


def test_a_download_that_passes_its_limit_while_paused_ends(bot, storage):
    build_probe(bot, "BACKLOG_MB=8", "MINOR=0")
    assert "over the limit of 10 bytes" in fetch(bot, storage.url, storage.url + "long")


def test_a_host_pattern_admits_its_hosts_and_sends_them_no_credentials(bot, storage):
    build_probe(bot)
    port = storage.server_address[1]
    pattern = f"http://logs*.localhost:{port}"
    assert "hello" in fetch(bot, pattern, f"http://LOGS7.localhost:{port}/")
    assert "authorization" not in storage.calls[0].headers
    for url in [f"http://other.localhost:{port}/", f"https://logs7.localhost:{port}/",
                f"{storage.url}logs7.localhost:{port}"]:
        assert "is not a configured host" in fetch(bot, pattern, url)
    assert len(storage.calls) == 1


@pytest.mark.parametrize("allowance, pattern", [
    ("CM_ALLOW_CREDENTIALS", "http://*.localhost"),
    ("CM_ALLOW_ANONYMOUS", "http://*"),
    ("CM_ALLOW_ANONYMOUS", "http://logs.*"),
    ("CM_ALLOW_ANONYMOUS", "ftp://*.localhost"),
])
def test_a_pattern_that_is_too_wide_is_refused(bot, allowance, pattern):
    build_probe(bot, f"ALLOWANCE={allowance}")
    assert "the host refuses to allow that" in fetch(bot, pattern, "")
