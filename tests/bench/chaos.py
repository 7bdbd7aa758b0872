#!/usr/bin/env python3
"""Plays a busy project on a GitHub stand-in that drops, delays, repeats and fails requests, while
the bot is killed and its disk fails at seeded moments. Issues are opened, edited, transferred and
deleted, pull requests go red and green, and the main branch breaks. Each issue and red pull request
must end with exactly one comment, which is up to date, and each break with exactly one issue."""
import argparse
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from bot_process import DEFAULT_PROGRAM, BotProcess, wait_until

import traces
from actions import Job
from forge import Json, timestamp
from rest_api import Answer, Request, refusal
from stand_in import BOT_LOGIN, StandIn, post

KNOWN_CRASHES = 20
OPTIONS = """workflows = {"*"}
             comment_on_pull_requests = true
             file_issues = true
             max_issues_per_day = 1000000"""
FAULTS = ["dropped", "reply lost", "failed", "failed after acting", "delayed"]


class Unreliable(StandIn):
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.fault_rate = 0.0
        self.faults: Counter[str] = Counter()
        super().__init__()

    def draw(self, faults: list[str], rate: float) -> str:
        fault = self.random.choice(faults) if self.random.random() < rate else ""
        self.faults.update([fault] if fault else [])
        return fault

    def respond(self, request: Request) -> Answer | None:
        fault = self.draw(FAULTS, self.fault_rate)
        if fault == "delayed":
            time.sleep(self.random.uniform(0, 0.5))
        answer = None if fault in ("dropped", "failed") else super().respond(request)
        if fault.startswith("failed"):
            return refusal(502, "Bad Gateway")
        return None if fault == "reply lost" else answer

    def deliver(self, url: str, body: bytes, headers: dict[str, str]) -> None:
        fault = self.draw(["webhook dropped", "webhook repeated", "webhook late"],
                          3 * self.fault_rate)
        if fault == "webhook late":
            self.outgoing.put((url, body, headers))
        for _ in range({"": 1, "webhook repeated": 2}.get(fault, 0)):
            post(url, body, headers)


def crash(index: int, random: Random) -> str:
    frames = [f"Table{index}::find_{index}(Symbol*)", f"Cache{index}::refill(int)"]
    return traces.hotspot(traces.Run(random, "", "linux-x64-1"), frames)


def by_bot(texts: dict[int, Json]) -> list[Json]:
    return [text for text in list(texts.values()) if text["user"]["login"] == BOT_LOGIN]


class Project:
    """What people and CI do, and what the bot then owes them."""

    def __init__(self, github: Unreliable, seed: int) -> None:
        self.github, self.random = github, Random(seed)
        self.vm, self.library = github.create("acme/vm"), github.create("acme/lib")
        for index in range(KNOWN_CRASHES):
            self.vm.open_issue(f"Crash {index}", crash(index, Random(index)),
                               at="2024-01-01T00:00:00Z")
        # Each comment that is owed, with words that it must hold; and those that may or may not be.
        self.owed: dict[tuple[str, int], str] = {}
        self.allowed: dict[tuple[str, int], str] = {}
        self.issues: list[int] = []
        self.red_pulls: list[int] = []
        self.breaks: list[str] = []
        self.crashes = KNOWN_CRASHES
        self.steps: Counter[str] = Counter()

    def known_crash(self, number: int) -> str:
        index = self.random.randrange(KNOWN_CRASHES)
        self.owed[self.vm.name, number] = f"Table{index}::"
        return crash(index, self.random)

    def new_crash(self) -> tuple[str, Job]:
        self.crashes += 1
        return f"Table{self.crashes}::", Job("linux", crash(self.crashes, self.random))

    def take_recent(self, numbers: list[int]) -> int:
        """One of the newest, whose comment may be on its way."""
        return numbers.pop(-self.random.randint(1, min(len(numbers), 3)))

    def open_issue(self) -> None:
        number = self.vm.last_number + 1
        self.issues.append(self.vm.open_issue(f"Report {number}", self.known_crash(number)))

    def open_withdrawn_issue(self) -> None:
        self.vm.open_issue("Never mind", crash(0, self.random), state="closed")

    def edit_issue(self) -> None:
        number = self.take_recent(self.issues)
        # GitHub's times are whole seconds, so only a later one orders the edit after the filing.
        later = timestamp(time.time() + 1)
        self.vm.edit_issue(number, body=self.known_crash(number), updated_at=later)

    def delete_issue(self) -> None:
        number = self.take_recent(self.issues)
        self.vm.delete_issue(number)
        del self.owed[self.vm.name, number]

    def transfer_issue(self) -> None:
        number = self.take_recent(self.issues)
        moved = self.vm.transfer_issue(number, self.library)
        self.owed[self.library.name, moved] = self.owed.pop((self.vm.name, number))

    def open_red_pull_request(self) -> None:
        number = self.vm.open_pull("A change", ["src/table.cpp"])
        self.owed[self.vm.name, number], job = self.new_crash()
        self.github.actions.run(self.vm, [job, Job("mac")], pull=number)
        self.red_pulls.append(number)

    def mend_pull_request(self) -> None:
        number = self.take_recent(self.red_pulls)
        self.vm.push(number)
        self.github.actions.run(self.vm, [Job("linux"), Job("mac")], pull=number)
        del self.owed[self.vm.name, number]
        self.allowed[self.vm.name, number] = "All green"

    def break_main(self) -> None:
        words, job = self.new_crash()
        for _ in range(2):
            self.vm.commits.add("A change")
            self.github.actions.run(self.vm, [job])
        self.breaks.append(words)

    def step(self, breaking: bool) -> None:
        choices: dict[Callable[[], None], int] = {
            self.open_issue: 55, self.open_withdrawn_issue: 5, self.open_red_pull_request: 10}
        if self.issues:
            choices |= {self.edit_issue: 10, self.delete_issue: 7, self.transfer_issue: 7}
        if self.red_pulls:
            choices |= {self.mend_pull_request: 6}
        (action,) = self.random.choices(list(choices), list(choices.values()))
        action = self.break_main if breaking else action
        self.steps[action.__name__] += 1
        with self.github.lock:
            action()

    def problems(self) -> dict[str, Sequence[object]]:
        comments: dict[tuple[str, int], list[str]] = {}
        for repository in self.vm, self.library:
            for comment in by_bot(repository.comments):
                place = repository.name, comment["number"]
                comments.setdefault(place, []).append(comment["body"])
        wanted = self.owed | self.allowed
        filed = [issue["body"] for issue in by_bot(self.vm.issues)]
        filings = {words: sum(words in body for body in filed) for words in self.breaks}
        return {
            "comments missing": sorted(self.owed.keys() - comments.keys()),
            "comments undeserved": sorted(comments.keys() - wanted.keys()),
            "comments repeated": [place for place, texts in comments.items() if len(texts) > 1],
            "comments out of date": [place for place, texts in comments.items()
                                     if wanted.get(place, "") not in texts[0]],
            "breaks not filed once": [each for each in filings.items() if each[1] != 1],
            "issues undeserved": [body[:80] for body in filed
                                  if not any(words in body for words in self.breaks)]}


def stir(project: Project, bot: BotProcess, options: argparse.Namespace) -> None:
    random = Random(options.seed)
    kills, disk_faults, breaks = (set(random.sample(range(options.steps), count)) for count in
                                  (options.kills, options.disk_faults, options.breaks))
    disk_failed = False
    for index in range(options.steps):
        disk_failed |= index in disk_faults
        bot.limit_files(*[random.randrange(1 << 20)] * (index in disk_faults))
        project.step(index in breaks)
        time.sleep(random.uniform(0, 2 * options.gap))
        # A bot that cannot write as it starts says so and exits, and its supervisor tries again.
        status = bot.process.poll()
        if status is not None and not (status == 1 and disk_failed):
            sys.exit(f"The bot ended by itself:\n{bot.log()[-4000:]}")
        if index in kills or status is not None or (index == options.steps - 1 and disk_failed):
            bot.kill()
            bot.start()
            disk_failed = False


def run(options: argparse.Namespace, folder: Path) -> bool:
    github = Unreliable(options.seed)
    project = Project(github, options.seed)
    bot = BotProcess(options.program, folder, github.api, project.vm.name, project.library.name,
                     options=OPTIONS)
    try:
        bot.await_backfill(2)
        github.webhook_url, github.fault_rate = bot.hook, options.fault_rate
        stir(project, bot, options)
        late = len(project.problems()["comments missing"])
        github.fault_rate = 0
        wait_until(lambda: not any(project.problems().values())
                   and not bot.query("SELECT count(*) FROM outbox"), options.patience)
    finally:
        bot.kill()
        github.close()
    problems = project.problems()
    integrity = bot.query("PRAGMA integrity_check")
    print(f"{options.kills} kills, {options.disk_faults} disk faults, steps: {dict(project.steps)}")
    print(f"faults: {dict(github.faults)}")
    print(f"{len(project.owed)} comments were owed; {late} were missing when the faults ended")
    print(*(f"{name}: {len(found)} {found[:10]}" for name, found in problems.items()),
          f"integrity check: {integrity}", sep="\n")
    faulty = "Sanitizer" in bot.log() or "CRITICAL" in bot.log()
    if faulty or any(problems.values()):
        print(bot.log()[-4000:], file=sys.stderr)
    return integrity == "ok" and not faulty and not any(problems.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--disk-faults", type=int, default=100)
    parser.add_argument("--breaks", type=int, default=7,
                        help="of the main branch; eight or more may share an issue")
    parser.add_argument("--keep", type=Path, help="a new folder for the database and the log")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--fault-rate", type=float, default=0.1, help="share of API requests")
    parser.add_argument("--gap", type=float, default=0.1, help="mean seconds between steps")
    parser.add_argument("--patience", type=float, default=600, help="seconds to catch up")
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(0 if run(options, options.keep or Path(folder)) else 1)


if __name__ == "__main__":
    main()
