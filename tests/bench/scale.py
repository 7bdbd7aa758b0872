#!/usr/bin/python3
"""Prints a table of crashmatch's speed and memory, each beside a baseline from the same run.

It needs an optimised build (meson setup build && ninja -C build) and an idle machine. A million
reports take about 10 GB of disk.
"""
import argparse
import json
import math
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from statistics import median

from measure import Report, full_text_search, run, serving
from passed_runs import write_passed_runs

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
COLD_STARTS = 5
SUBMISSIONS = 200
PAUSE_SECONDS = 0.05
PROJECT = re.compile(rb'"project": ?"([^"]+)"')

Row = tuple[str, str, str, str]


@dataclass
class History:
    size: int
    folder: Path
    queries: list[Report]

    @property
    def path(self) -> Path:
        return self.folder / "history.jsonl"


@dataclass
class Figures:
    size: int
    import_seconds: float
    cold_seconds: float
    triages: list[float]
    serve_megabytes: float


def generate(options: argparse.Namespace, size: int, folder: Path) -> History:
    """The queries are the next issues of its projects, so the history does not hold them."""
    history = History(size, folder / str(size), [])
    history.folder.mkdir()
    command = [options.build / "tests/bench/generate-history", str(size),
               f"--seed={options.seed}", f"--then-issues={options.queries}"]
    print("+", *command, file=sys.stderr)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as generator, \
            open(history.path, "wb") as stream:
        projects = set()
        for number, line in enumerate(generator.stdout or ()):
            if number < size:
                stream.write(line)
                projects.update(PROJECT.findall(line))
            elif PROJECT.findall(line)[0] in projects:
                history.queries.append(json.loads(line))
    if generator.returncode:
        sys.exit("the generator failed")
    return history


def cold_start(program: Path, folder: Path, report: Report) -> float:
    path = folder / "report.txt"
    path.write_text(f"{report['title']}\n{report['body']}")
    return run(program, "triage", "--project", report["project"], path, folder=folder).seconds


def measure(program: Path, history: History) -> Figures:
    imported = run(program, "import", history.path, folder=history.folder).seconds
    cold = median(cold_start(program, history.folder, query)
                  for query in history.queries[:COLD_STARTS])
    with serving(program, history.folder) as server:
        # The first answer waits for the index to load.
        server.triage(history.queries[-1])
        triages = [server.triage(query) for query in history.queries[:-1]]
        return Figures(history.size, imported, cold, triages, server.peak_megabytes())


def latency(times: list[float]) -> str:
    slowest = sorted(times)[math.ceil(0.99 * len(times)) - 1]
    return f"median {median(times) * 1000:.1f} ms, p99 {slowest * 1000:.1f} ms"


def replay_row(program: Path, name: str, folder: Path) -> Row:
    work = f"`replay` of the {name} history"
    history = SHARED / f"corpus/history/{name}.jsonl.gz"
    if not history.exists():
        return work, "skipped: the reference corpus is absent", "", ""
    ours = run(program, "replay", history, folder=folder)
    theirs = run(SHARED / "tools/baseline", history, folder=folder)
    return (work, f"{ours.seconds:.1f} s, {ours.megabytes:.0f} MB",
            f"scikit-learn: {theirs.seconds:.1f} s, {theirs.megabytes:.0f} MB",
            f"{theirs.seconds / ours.seconds:.1f} times as fast, "
            f"in {ours.megabytes / theirs.megabytes:.0%} of the memory")


def footprint_rows(figures: Figures, tiny: Figures) -> list[Row]:
    at, floor = f"at {figures.size:,}", f"at {tiny.size:,}"
    growth = (figures.serve_megabytes - tiny.serve_megabytes) * 1e6 / figures.size
    return [(f"Peak resident memory of `serve` {at}", f"{figures.serve_megabytes:.0f} MB",
             f"{floor}: {tiny.serve_megabytes:.0f} MB", f"{growth:,.0f} bytes more a report"),
            (f"`triage` from a cold start {at}", f"{figures.cold_seconds:.2f} s",
             f"{floor}: {tiny.cold_seconds:.2f} s",
             f"{figures.cold_seconds / tiny.cold_seconds:.1f} times as long")]


def rows_against_search(figures: Figures, history: History, searches: int) -> list[Row]:
    indexing, times = full_text_search(history.path, history.queries[:searches], history.folder)
    ratio = median(times) / median(figures.triages[:searches])
    return [(f"One triage at {figures.size:,}", latency(figures.triages),
             f"FTS5's top 50 by bm25: median {median(times) * 1000:.0f} ms",
             f"{ratio:.0f} times as fast, on the same {len(times)} queries"),
            (f"`import` of {figures.size:,}",
             f"{figures.size / figures.import_seconds:,.0f} a second",
             f"FTS5, less comments: {figures.size / indexing:,.0f} a second",
             f"{figures.import_seconds / indexing:.1f} times as long")]


def rows_against_smaller(large: Figures, small: Figures) -> list[Row]:
    return [(f"One triage at {large.size:,}", latency(large.triages),
             f"at {small.size:,}: {latency(small.triages)}",
             f"{median(large.triages) / median(small.triages):.1f} times the median"),
            (f"`import` of {large.size:,}", f"{large.size / large.import_seconds:,.0f} a second",
             f"of {small.size:,}: {small.size / small.import_seconds:,.0f} a second",
             f"{large.size / small.size:.0f} times the reports in "
             f"{large.import_seconds / small.import_seconds:.1f} times the time")]


def copy_of(history: History, name: str) -> Path:
    return Path(shutil.copytree(history.folder, history.folder.with_name(name),
                                ignore=shutil.ignore_patterns("history.jsonl", "fts5.db")))


def renewal_row(program: Path, history: History, at_rest: Figures) -> Row:
    """A new rule has all text extracted again, and then the index rebuilt and saved."""
    folder = copy_of(history, "renewal")
    (folder / "own.rules").write_text("skip no_such_frame\n")
    index = folder / "crashmatch.db.index"
    old_index = index.stat().st_ino
    queries, times = cycle(history.queries), []
    with serving(program, folder, 'rules = {"own.rules"}') as server:
        server.triage(next(queries))
        start = time.perf_counter()
        while index.stat().st_ino == old_index or \
                "has been rebuilt" not in (folder / "serve.log").read_text():
            times.append(server.triage(next(queries)))
            time.sleep(PAUSE_SECONDS)
        seconds = time.perf_counter() - start
    return (f"Triage at {history.size:,}, during extraction and a rebuild", latency(times),
            f"at rest: {latency(at_rest.triages)}",
            f"the longest wait in {seconds:.0f} s was {max(times) * 1000:.0f} ms")


def submission_row(program: Path, history: History, at_rest: Figures) -> Row:
    with serving(program, copy_of(history, "submitted")) as server:
        server.triage(history.queries[-1])
        times = [server.submit(query) for query in history.queries[:SUBMISSIONS]]
    return (f"A submitted run at {history.size:,}, stored and triaged", latency(times),
            f"a triage alone: {latency(at_rest.triages)}",
            f"{median(times) / median(at_rest.triages):.1f} times the median")


def passed_run_rows(options: argparse.Namespace, history: History, without: Figures) -> list[Row]:
    folder = copy_of(history, "passes")
    passes = History(options.passes, folder, history.queries)
    write_passed_runs(passes.path, history.queries[0]["project"], passes.size, options.seed)
    figures = measure(options.build / "crashmatch", passes)
    database, index = (((folder / name).stat().st_size - (history.folder / name).stat().st_size)
                       / 1e6 for name in ("crashmatch.db", "crashmatch.db.index"))
    return [(f"Disk for {passes.size:,} passed runs", f"{database:.0f} MB of database",
             f"as JSON lines: {passes.path.stat().st_size / 1e6:.0f} MB",
             f"and {index:.0f} MB in the index file"),
            (f"One triage at {history.size:,}, with those runs", latency(figures.triages),
             f"without: {latency(without.triages)}",
             f"{median(figures.triages) / median(without.triages):.1f} times the median")]


def table(options: argparse.Namespace, folder: Path) -> list[Row]:
    program = options.build / "crashmatch"
    rows = [] if options.no_replay else [replay_row(program, name, folder)
                                         for name in ("rust", "xamarin")]
    tiny = measure(program, generate(options, 100, folder))
    history = generate(options, options.size, folder)
    small = measure(program, history)
    rows += rows_against_search(small, history, options.searches) + footprint_rows(small, tiny)
    rows += [submission_row(program, history, small), renewal_row(program, history, small)]
    if options.passes:
        rows += passed_run_rows(options, history, small)
    if options.large:
        large = measure(program, generate(options, options.large, folder))
        rows += rows_against_smaller(large, small) + footprint_rows(large, tiny)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build")
    parser.add_argument("--size", type=int, default=100_000, help="reports (100000)")
    parser.add_argument("--large", type=int, default=1_000_000,
                        help="reports in the larger history, or 0 for none (1000000)")
    parser.add_argument("--passes", type=int, default=1_000_000,
                        help="passed runs to add to the smaller history, or 0 for none (1000000)")
    parser.add_argument("--queries", type=int, default=2000, help="triages to time (2000)")
    parser.add_argument("--searches", type=int, default=50, help="FTS5 searches to time (50)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-replay", action="store_true", help="skip the replay and its baseline")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the databases in")
    options = parser.parse_args()
    if not (options.size > 100 and (options.large == 0 or options.large > options.size)):
        parser.error("--size must be over 100, and --large over --size")
    if not 0 < options.searches < options.queries:
        parser.error("--searches must be at least 1, and under --queries")
    if not (options.build / "tests/bench/generate-history").exists():
        parser.error(f"{options.build} is not built")
    if options.keep:
        options.keep.mkdir()
    with tempfile.TemporaryDirectory(prefix="crashmatch-bench-") as scratch:
        rows = table(options, (options.keep or Path(scratch)).resolve())
    for row in [("Work", "crashmatch", "Baseline", "Comparison"), ("---",) * 4, *rows]:
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
