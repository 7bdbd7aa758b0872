#!/usr/bin/env python3
"""Counts the requests that a first pass makes to the GitHub stand-in: for a long history of issues
and merged pull requests, or for a busy day of workflow runs."""
import argparse
import os
import re
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from bot_process import DEFAULT_PROGRAM

import traces
from actions import Job
from forge import Repository, timestamp
from rest_api import Answer, Request
from stand_in import TOKEN, StandIn

DAY = 86400


class Counting(StandIn):
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        super().__init__()

    def respond(self, request: Request) -> Answer | None:
        route = re.sub(r"^/api/v3/(repos/[^/]+/[^/]+|repositories/\d+)", "", request.path)
        if not route.startswith("/storage/"):
            self.counts[re.sub(r"[0-9a-f.]{40,}|\b\d+\b", "N", route) or "/"] += 1
        return super().respond(request)


def write_history(_: StandIn, repository: Repository) -> None:
    """10,000 issues with two comments each, and 5,000 pull requests. Half of the issues are closed
    by a pull request, and most of the rest by hand."""
    for index in range(10_000):
        at = timestamp(time.time() - 700 * DAY + index * 6000)
        number = repository.open_issue(f"Question {index}", "How?", at=at)
        for text in "Like this.", "Thanks.":
            repository.comment(number, text, at=at)
        fix = repository.merge(f"Fix {index}", [f"{index % 300}.c"], "developer",
                               at=at) if index % 2 else None
        if index % 10:
            repository.close_issue(number, at=at, by=fix)


def write_day(github: StandIn, repository: Repository) -> None:
    """2,000 runs of six jobs. A fifth are on `main` after a new commit, and the rest on pull
    requests, half of them from forks. One job fails in 15% of the runs."""
    random = Random(1)
    start = time.time() - DAY
    pulls = [repository.open_pull(f"Change {index}", ["a.c"], f"author{index}",
                                  at=timestamp(start), fork=index % 2 == 0) for index in range(100)]
    for index in range(2000):
        at = start + index * 43
        pull = random.choice(pulls) if index % 5 else None
        if not pull:
            repository.commits.add(f"Commit {index}", ["b.c"], at=timestamp(at))
        jobs = [Job(f"test {cell}") for cell in range(6)]
        if random.random() < 0.15:
            output = traces.hotspot(traces.Run(random, "", "x64"), [f"Table{index % 9}::find()"])
            jobs[0] = Job("test 0", output, artifacts={"junit": {"TEST.xml": "<testsuite/>"}})
        github.actions.run(repository, jobs, pull=pull, at=at)


def main() -> None:
    scenarios = {"history": write_history, "day": write_day}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=scenarios)
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    options = parser.parse_args()
    github = Counting()
    repository = github.create("acme/vm")
    scenarios[options.scenario](github, repository)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([options.program.resolve(), "sync", repository.name], cwd=folder, check=True,
                       env=os.environ | {"GITHUB_API_URL": github.api, "GITHUB_TOKEN": TOKEN})
    github.close()
    for route, count in github.counts.most_common():
        print(f"{count:6} {route}")
    print(f"{github.counts.total():6} in all")


if __name__ == "__main__":
    main()
