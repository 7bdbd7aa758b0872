"""Feeds a simulated project's runs to `sync`, a day at a time, and counts the issues filed."""
import json
import os
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path

from failure_logs import Fault
from red_project import DAY, PROJECT, Played, Project

from stand_in import BOT_LOGIN, TOKEN, StandIn

ROOT = Path(__file__).resolve().parents[2]
# The days pass in minutes, so the caps must not bind.
CONFIGURATION = """
plugin_dir = "."
feed "ci" {{ events = "events" file_issues = true max_issues_per_day = 100000 }}
github "hub" {{
    api = "{api}" repos = {{"{project}"}} token_env = "HUB_TOKEN"
    post = true write_interval_ms = 0 max_posts_per_hour = 100000
}}"""


def file_issues(program: Path, project: Project,
                runs: list[Played]) -> tuple[list[str], dict[str, list[str]]]:
    """Returns the failure of each issue filed, and those of each run."""
    github = StandIn()
    repository = github.create(PROJECT)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def command(word: str) -> str:
            return subprocess.run([program.resolve(), word], cwd=folder, check=True, text=True,
                                  capture_output=True, env=os.environ | {"HUB_TOKEN": TOKEN}).stdout

        subprocess.run(["cc", "-shared", "-fPIC", f"-I{ROOT}/host/include", "-o",
                        folder / "feed.so", ROOT / "tests/e2e/feed_plugin.c"], check=True)
        (folder / "crashmatch.conf").write_text(
            CONFIGURATION.format(api=github.api, project=PROJECT))
        command("sync")
        for _, day in groupby(runs, lambda run: (run.time - project.start) // DAY):
            (folder / "events").write_text(
                json.dumps([{"event": "report", **run.line} for run in day]))
            command("sync")
        lines = map(json.loads, command("export").splitlines())
    github.close()
    filed = [re.findall(r"crashmatch \w+ (\S+)", issue["body"])[0]
             for issue in repository.issues.values() if issue["user"]["login"] == BOT_LOGIN]
    return filed, {line["id"]: [each["failure"] for each in line.get("failure_ids", [])]
                   for line in lines}


def score_filing(program: Path, project: Project, runs: list[Played]) -> bool:
    filed, failures_of_run = file_issues(program, project, runs)
    runs_on_main: Counter[Fault] = Counter()
    failures: dict[Fault, set[str]] = defaultdict(set)
    for run in runs:
        if "pull_request" not in run.line:
            runs_on_main.update(fault for _, fault in run.faults if fault.tool != "outage")
        if len(run.faults) == 1:
            failures[run.faults[0][1]].update(failures_of_run[run.line["id"]])
    lasting = [fault for fault, count in runs_on_main.items() if count >= 2]
    issues = {fault: [failure for failure in filed if failure in failures[fault]]
              for fault in lasting}
    served = Counter(failure for each in issues.values() for failure in each)
    counts = Counter(min(len(each), 2) for each in issues.values())
    shared = sum(len(each) == 1 and served[each[0]] > 1 for each in issues.values())
    needless = sum(failure not in served for failure in filed)
    print(f"\nOf {len(lasting)} faults that two runs on main showed, {counts[1]} got one issue, "
          f"{counts[0]} none and {counts[2]} several. {shared} share theirs with another fault. "
          f"{needless} other issues were filed.")
    return counts[1] == len(lasting) and not needless
