#!/usr/bin/env python3
"""Imports passed runs shaped like those of GitHub Actions, and prints their room and time."""
import argparse
import json
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

JOBS = 25


def runs(count: int) -> Iterator[dict[str, object]]:
    """Each commit runs a matrix of jobs, each on a new runner. Half are pull requests."""
    random = Random(1)
    job_number, run_number = 31_000_000_000, 11_000_000_000
    for index in range(count):
        if index % JOBS == 0:
            run_number += random.randrange(100_000)
            commit = random.randbytes(20).hex()
            pull = {"pull_request": f"acme/vm#{index // 100}"} if random.random() < 0.5 else {}
        job_number += random.randrange(10_000)
        name = f"acme/vm/actions/runs/{run_number}/job/{job_number}"
        started = time.gmtime(1_700_000_000 + 30 * index)
        yield {"kind": "build", "result": "passed", "id": name, "url": f"https://github.com/{name}",
               "project": "acme/vm", "job": f"CI / test (ubuntu-latest, {index % JOBS})",
               "branch": "main", "commit": commit, "attempt": 1, "platform": "ubuntu-latest",
               "machine": f"GitHub Actions {1_000_000_000 + index}", **pull,
               "created_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", started)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path,
                        default=Path(__file__).resolve().parents[2] / "build" / "crashmatch")
    parser.add_argument("--runs", type=int, default=1_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with open(folder / "history.jsonl", "w") as history:
            history.writelines(json.dumps(run) + "\n" for run in runs(options.runs))
        subprocess.run([options.program.resolve(), "import", "history.jsonl"], cwd=folder,
                       check=True)
        for file in "history.jsonl", "crashmatch.db", "crashmatch.db.index":
            size = (folder / file).stat().st_size
            print(f"{file}: {size / 1e6:.1f} MB, {size / options.runs:.0f} bytes a run")
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"import and index: {usage.ru_utime + usage.ru_stime:.1f} s of CPU")


if __name__ == "__main__":
    main()
