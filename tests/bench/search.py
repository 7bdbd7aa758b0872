#!/usr/bin/python3
"""Copies lines from a history's reports into the dashboard's search, and counts how many find a
failure of the report that they came from. It exits with 1 if under 95% do.

The lines are picked by the patterns below, which know nothing of what extraction keeps.
"""
import argparse
import gzip
import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from measure import Server, run, serving

ROOT = Path(__file__).resolve().parents[2]
TARGET = 0.95
KINDS = {
    "frame": r"\s*(at \S+ ?\(|#\d+ +\S|\d+: +0x\w+ - |[VCJj] +\S+.*\+\w+$|File \".*\", line \d)",
    "exception": r"\s*(Caused by: )?([\w$]+\.)+\w*(Exception|Error)(:|$)|.*panicked at ",
    "test": r".*(\bFAILED\b|_FAILED|<<< (FAILURE|ERROR)|--- FAIL:)",
}


def lines_by_kind(history: Path, random: Random) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """One line of each report, so that long traces do not outweigh short ones."""
    with (gzip.open(history, "rt") if history.suffix == ".gz" else open(history)) as stream:
        reports = [report for report in map(json.loads, stream) if report.get("body")]
    for kind, pattern in KINDS.items():
        picked = []
        for report in reports:
            lines = [line for line in report["body"].splitlines()
                     if len(line) < 1000 and re.match(pattern, line)]
            if lines:
                picked.append((report["id"], random.choice(lines)))
        random.shuffle(picked)
        yield kind, picked


def with_failures(server: Server,
                  lines: list[tuple[str, str]]) -> Iterator[tuple[str, set[str]]]:
    for report, line in lines:
        failures = server.api("report?" + urlencode({"id": report}))["failures"]
        if failures:
            yield line, {failure["id"] for failure in failures}


def page_that_has(server: Server, line: str, wanted: set[str]) -> int:
    """The page of results that has one of the failures, or 0."""
    for page in count(1):
        found = server.api("search?" + urlencode({"q": line, "page": page}))
        if wanted & {failure["id"] for failure in found["failures"]}:
            return page
        if not found["more"]:
            break
    return 0


def measure(server: Server, options: argparse.Namespace, history: Path) -> Counter[str]:
    total: Counter[str] = Counter()
    for kind, lines in lines_by_kind(history, Random(options.seed)):
        tally: Counter[str] = Counter()
        for line, wanted in islice(with_failures(server, lines), options.lines):
            page = page_that_has(server, line, wanted)
            tally.update(tried=1, found=page > 0, first=page == 1)
            if not page:
                print("not found:", line.strip(), file=sys.stderr)
        print(f"| {history.name} | {kind} | {tally['tried']} | {tally['found']} |",
              tally["first"], "|", flush=True)
        total += tally
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", type=lambda text: Path(text).resolve(), nargs="+")
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build")
    parser.add_argument("--lines", type=int, default=100, help="of each kind (100)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder to leave the databases in, and reuse")
    options = parser.parse_args()
    program = options.build / "crashmatch"
    total: Counter[str] = Counter()
    print("| History | Lines | Tried | Found | On the first page |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="crashmatch-bench-") as scratch:
        for history in options.histories:
            folder = (options.keep or Path(scratch)) / history.name
            if not folder.exists():
                folder.mkdir(parents=True)
                run(program, "import", history, folder=folder)
            with serving(program, folder.resolve()) as server:
                total += measure(server, options, history)
    print(f"| All | | {total['tried']} | {total['found']} | {total['first']} |")
    sys.exit(not total["tried"] or total["found"] < TARGET * total["tried"])


if __name__ == "__main__":
    main()
