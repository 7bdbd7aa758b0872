#!/usr/bin/env python3
"""Scores blame and filing on a simulated project. Blame stands beside a plain rule."""
import argparse
import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from bot_process import DEFAULT_PROGRAM
from failure_logs import Fault
from red_filing import score_filing
from red_project import DAY, Played, Project

MOST_EXCUSED, LEAST_CLEARED = 0.005, 0.90


def blame_of(fault: Fault, triage: dict[str, Any]) -> str:
    """A fault that the triage does not show leaves the job unexplained, which counts as new."""
    texts = {each["fingerprint"]: json.dumps(each) for each in triage["signatures"]}
    blames = [each["blame"] for each in triage["failures"]
              if fault.name in texts[each["fingerprint"]] or len(triage["failures"]) == 1]
    return "new" if "new" in blames or not blames else str(blames[0])


def score_blame(program: Path, runs: list[Played]) -> bool:
    history = "".join(json.dumps(run.line) + "\n" for run in runs)
    output = subprocess.run([program, "replay", "-"], input=history, text=True, check=True,
                            stdout=subprocess.PIPE).stdout
    triages = {each["id"]: each for each in map(json.loads, output.splitlines())}
    last_on_main: dict[str, float] = {}
    seen: Counter[str] = Counter()
    cleared: Counter[tuple[str, str]] = Counter()
    for run in runs:
        for cause, fault in run.faults:
            if "pull_request" not in run.line:
                last_on_main[fault.name] = run.time
                continue
            for group in (cause, *(["all but the author's"] if cause != "author" else [])):
                seen[group] += 1
                cleared["bot", group] += blame_of(fault, triages[run.line["id"]]) != "new"
                cleared["rule", group] += run.time - last_on_main.get(fault.name, 0) < 7 * DAY
    print(f"{len(runs):,} runs. Of pull requests' failures, the share called not theirs:\n")
    print("| Cause | Failures | crashmatch | The same test failed on main this week |")
    print("|---|---|---|---|")
    for group, count in sorted(seen.items()):
        print(f"| {group} | {count:,} | {cleared['bot', group] / count:.2%} "
              f"| {cleared['rule', group] / count:.2%} |")
    others = "all but the author's"
    return (cleared["bot", "author"] <= MOST_EXCUSED * seen["author"]
            and cleared["bot", others] >= LEAST_CLEARED * seen[others])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--days", type=int, default=90)
    options = parser.parse_args()
    project = Project(options.seed, options.days, time.time() + 3600)
    runs = project.play()
    blame_holds = score_blame(options.program, runs)
    return int(not (score_filing(options.program, project, runs) and blame_holds))


if __name__ == "__main__":
    sys.exit(main())
