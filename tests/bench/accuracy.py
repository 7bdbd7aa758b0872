#!/usr/bin/python3
"""Prints the matcher's accuracy on the second half of each reference history."""
import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
NAMES = ("xamarin", "rust", "hadoop", "ubuntu", "openj9", "quarkus")
RANKS = ("dup@1", "dup@5", "comp@1", "comp@3", "who@1", "who@3")

Figures = dict[str, float]


def history(name: str) -> Path:
    return SHARED / f"corpus/history/{name}.jsonl.gz"


def output(*command: str | Path, weights: Path | None = None) -> str:
    print("+", *command, file=sys.stderr)
    environment = os.environ | ({"CRASHMATCH_WEIGHTS": str(weights)} if weights else {})
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True,
                          env=environment).stdout


def score(program: Path, name: str, *options: str, weights: Path | None = None) -> Figures:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as triages:
        triages.write(output(program, "replay", *options, history(name), weights=weights))
        triages.flush()
        scores = json.loads(output(SHARED / "tools/score", history(name), triages.name, "--json"))
    return {key: share for key, (share, _) in scores.items()}


def score_unseen(program: Path, name: str) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        weights = Path(folder) / "weights.json"
        others = [history(other) for other in sorted(NAMES) if other != name]
        output(program, "train", "--first-half", "--output", weights, *others)
        return score(program, name, weights=weights)


def print_table(title: str, columns: list[Figures], keys: list[str], form: str) -> None:
    print("|", " | ".join([title, *NAMES]), "|\n" + "|---" * (len(NAMES) + 1) + "|")
    for key in keys:
        cells = [format(column[key], form) if key in column else "" for column in columns]
        print("|", " | ".join([key, *cells]), "|")
    print(flush=True)


def print_changes(title: str, shipped: list[Figures], measure: Callable[[str], Figures]) -> None:
    changes = [{key: 100 * (share - before.get(key, 0)) for key, share in measure(name).items()}
               for name, before in zip(NAMES, shipped)]
    print_table(f"{title}, in points", changes, list(RANKS), "+.1f")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build")
    parser.add_argument("--unseen", action="store_true",
                        help="also with weights fitted without each history")
    parser.add_argument("--exhaustive", action="store_true",
                        help="also with no limit on retrieval")
    options = parser.parse_args()
    if not history(NAMES[0]).exists():
        sys.exit("the reference corpus is absent")
    program = options.build / "crashmatch"
    shipped = [score(program, name) for name in NAMES]
    print_table("", shipped, sorted({key for figures in shipped for key in figures}), ".3f")
    if options.exhaustive:
        print_changes("Exhaustive retrieval", shipped,
                      lambda name: score(program, name, "--exhaustive"))
    if options.unseen:
        print_changes("Fitted without it", shipped, lambda name: score_unseen(program, name))


if __name__ == "__main__":
    main()
