"""Generates runs that passed, shaped as GitHub Actions gives them."""
import json
from datetime import datetime, timedelta, timezone
from pathlib import Path
from random import Random

PLATFORMS = ("ubuntu-latest", "windows-latest", "macos-latest")
JOBS = [(f"CI / test ({platform}, {version})", platform)
        for platform in PLATFORMS for version in (17, 21, 25)]
PULL_REQUEST_SHARE = 0.7
START = datetime(2020, 1, 1, tzinfo=timezone.utc)


def write_passed_runs(path: Path, project: str, count: int, seed: int) -> None:
    """Each commit is built by nine jobs."""
    random = Random(seed)
    run_id, job_id = 9_000_000_000, 25_000_000_000
    with open(path, "w") as stream:
        for number in range(count):
            push, place = divmod(number, len(JOBS))
            if place == 0:
                run_id += random.randrange(1, 200_000)
                commit = f"{random.getrandbits(160):040x}"
                on_pull_request = random.random() < PULL_REQUEST_SHARE
            job_id += random.randrange(1, 50_000)
            name = f"{project}/actions/runs/{run_id}/job/{job_id}"
            run = {"kind": "build", "result": "passed", "id": name, "project": project,
                   "url": f"https://github.com/{name}", "job": JOBS[place][0],
                   "platform": JOBS[place][1], "attempt": 1, "commit": commit, "branch": "main",
                   "created_at": (START + timedelta(seconds=600 * push + place)).isoformat()}
            if on_pull_request:
                run["pull_request"] = f"{project}#{push // 3 + 1}"
            print(json.dumps(run), file=stream)
