#!/usr/bin/python3
"""Fits the shipped weights, or cross-validates them, from a folder of reference histories."""
import argparse
import gzip
import json
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import buckets
import invented

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
HISTORIES = ("hadoop", "openj9", "quarkus", "rust", "ubuntu", "xamarin")
INVENTED_ROUNDS = 8
BUCKET_PAIRS = 150


def write_lines(path: Path, rows: Iterable[dict[str, str]]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def first_half(history: Path) -> list[dict[str, Any]]:
    with gzip.open(history) as lines:
        reports = [json.loads(line) for line in lines]
    return reports[:len(reports) // 2]


def drawn_pairs(program: Path, history: Path, groups: dict[str, str]) -> Iterable[dict[str, str]]:
    triages = subprocess.run([program, "replay", history], stdout=subprocess.PIPE, check=True)
    return buckets.draw(list(map(json.loads, triages.stdout.splitlines())), groups, BUCKET_PAIRS)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options, such as --output, --task, --validate and "
        "further --pairs, go to `crashmatch train`.")
    parser.add_argument("corpus", type=Path, help="the folder of the reference histories")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    options, others = parser.parse_known_args()
    program = options.build.resolve() / "crashmatch"
    histories = [options.corpus / f"history/{name}.jsonl.gz" for name in HISTORIES]
    ubuntu = options.corpus / "history/ubuntu.jsonl.gz"
    node = options.corpus / "ci/nodeci.jsonl.gz"
    crashes = {row["id"]: row.get("duplicate_of") or row["id"] for row in first_half(ubuntu)}
    tests = {row["id"]: row["expect"]["reason"] for row in first_half(node)
             if row["expect"].get("type") == "JS_TEST_FAILURE"}
    projects = list(invented.invent(1, INVENTED_ROUNDS))
    with tempfile.TemporaryDirectory() as folder:
        history = write_lines(Path(folder) / "invented.jsonl", invented.history_of(projects))
        pairs = write_lines(Path(folder) / "pairs.jsonl", [
            *(pair for _, pair in projects),
            *drawn_pairs(program, ubuntu, crashes), *drawn_pairs(program, node, tests)])
        raise SystemExit(subprocess.run([
            program, "train", "--first-half", "--pairs", HERE / "pairs.jsonl", "--pairs", pairs,
            *others, *histories, node, history]).returncode)


if __name__ == "__main__":
    main()
