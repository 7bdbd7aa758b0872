"""Runs the built bot against the stand-in, acts out a morning there, and prints what it writes."""
import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import sample_history
from forge import Repository
from sample_builds import Builds
from stand_in import BOT_LOGIN, TOKEN, WEBHOOK_SECRET, StandIn

PATIENCE_SECONDS = 60
WIDTH = 100
CONFIGURATION = """\
database = "demo.db"
listen = "127.0.0.1:0"

github "demo" {{
  api = "{api}"
  repos = {{"{name}"}}
  token_env = "DEMO_TOKEN"
  webhook_secret_env = "DEMO_WEBHOOK_SECRET"
  workflows = {{"CI"}}
  post = true
  comment_on_pull_requests = true
  file_issues = true
  write_interval_ms = 0
}}
"""

Value = TypeVar("Value")


class Bot:
    def __init__(self, program: Path, folder: Path, api: str) -> None:
        (folder / "crashmatch.conf").write_text(
            CONFIGURATION.format(api=api, name=sample_history.NAME))
        self.log = folder / "log"
        secrets = {"DEMO_TOKEN": TOKEN, "DEMO_WEBHOOK_SECRET": WEBHOOK_SECRET}
        with self.log.open("w") as log:
            self.process = subprocess.Popen([program, "serve"], cwd=folder, stdout=log, stderr=log,
                                            env=os.environ | secrets)

    def wait_for(self, condition: Callable[[], Value | None], what: str) -> Value:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := condition()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{self.log.read_text()}\nThe demo gave up waiting for {what}.")
            time.sleep(0.02)
        return value

    def wait_for_log(self, pattern: str) -> str:
        return self.wait_for(lambda: re.search(pattern, self.log.read_text()), pattern)[1]

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


def show(markdown: str, tables: bool = True) -> None:
    """Prints a comment as plain text, less its marker, excerpt and links' addresses."""
    text = re.sub(r"<!--.*?-->|<details>.*?</details>|</?sub>|```.*?```", "", markdown,
                  flags=re.DOTALL)
    text = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", text)
    text = re.sub(r"(?m)^\|.*\n\|[-|]+$" if tables else r"(?m)^\|.*", "", text)
    text = re.sub(r"(?m)^\| (.*) \| (.*) \| (.*) \|$", r"- \3. In \2: \1", text)
    bold = r"\033[1m\1\033[0m" if sys.stdout.isatty() else r"\1"
    for line in filter(None, re.sub(r"[`\\]", "", text).splitlines()):
        wrapped = textwrap.fill(line, WIDTH, initial_indent="  | ", subsequent_indent="  |   ",
                                break_on_hyphens=False)
        print(re.sub(r"(?s)\*\*(.*?)\*\*", bold, wrapped))


def await_comment(bot: Bot, repository: Repository, number: int) -> str:
    return str(bot.wait_for(lambda: [comment["body"] for comment in repository.comments_on(number)
                                     if comment["user"]["login"] == BOT_LOGIN], "the comment")[0])


def show_duplicate(bot: Bot, repository: Repository) -> None:
    report = sample_history.new_report()
    number = repository.open_issue(**report)
    print(f"\n1. A user opens #{number}, \"{report['title']}\", with a crash log.\n")
    show(await_comment(bot, repository, number))


def show_break(bot: Bot, builds: Builds) -> None:
    builds.break_main()
    issue = bot.wait_for(lambda: [issue for issue in list(builds.repository.issues.values())
                                  if issue["user"]["login"] == BOT_LOGIN], "the filed issue")[0]
    print(f"\n2. Six changes are merged, and main goes red twice. The bot files "
          f"#{issue['number']}.\n")
    show(f"**{issue['title']}**\n{issue['body']}", tables=False)


def show_pull_request(bot: Bot, builds: Builds) -> None:
    number = builds.open_red_pull_request()
    print(f"\n3. All three jobs of pull request #{number} fail.\n")
    show(await_comment(bot, builds.repository, number))


def run(program: Path, folder: Path, stay: bool) -> None:
    github = StandIn()
    repository = github.create(sample_history.NAME)
    sample_history.populate(repository)
    builds = Builds(github.actions, repository)
    builds.populate()
    bot = Bot(program, folder, github.api)
    try:
        address = bot.wait_for_log(r"listening on (http://\S+)").rstrip("/")
        print("The bot has read a made-up project from a stand-in for GitHub on this machine:")
        print("   ", bot.wait_for_log(r"backfill done for (.*)\n"))
        github.webhook_url = f"{address}/hooks/demo"
        show_duplicate(bot, repository)
        show_break(bot, builds)
        show_pull_request(bot, builds)
        print("\nFor a dry run on a real repository:    contrib/quickstart OWNER/REPO")
        if stay:
            print(f"The dashboard is at {address}/ until you press Ctrl-C.", flush=True)
            bot.process.wait()
        else:
            print("For the dashboard on this sample data: contrib/quickstart --dashboard")
    except KeyboardInterrupt:
        print()
    finally:
        bot.stop()
        github.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built crashmatch")
    parser.add_argument("--dashboard", action="store_true",
                        help="keep running afterwards, as on a terminal")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    on_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    with tempfile.TemporaryDirectory(prefix="crashmatch-demo-") as folder:
        run(arguments.program.resolve(), Path(folder), arguments.dashboard or on_terminal)


if __name__ == "__main__":
    main()
