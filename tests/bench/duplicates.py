#!/usr/bin/python3
"""Takes a history's issues back to an open backlog with no links or comments, runs `duplicates` on
it, and counts the clusters in which people had linked two of the issues."""
import argparse
import gzip
import json
import tempfile
from pathlib import Path

from measure import Report, run

ROOT = Path(__file__).resolve().parents[2]
KEPT_KEYS = {"kind", "id", "project", "title", "body", "author", "created_at", "url"}


def group_of(issue: str, originals: dict[str, str]) -> str:
    seen = {issue}
    while (issue := originals.get(issue, issue)) not in seen:
        seen.add(issue)
    return min(issue, originals.get(issue, issue))


def find_clusters(program: Path, issues: list[Report], folder: Path) -> list[list[str]]:
    with open(folder / "backlog.jsonl", "w") as backlog:
        for issue in issues:
            print(json.dumps({key: issue[key] for key in KEPT_KEYS & set(issue)}), file=backlog)
    run(program, "import", "backlog.jsonl", folder=folder)
    run(program, "duplicates", "--json", folder=folder, output=folder / "clusters.jsonl")
    with open(folder / "clusters.jsonl") as lines:
        return [json.loads(line)["issues"] for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("history", type=Path, help="a gzipped history with duplicate links")
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build")
    parser.add_argument("--newest", type=int, default=5000, help="issues (5000)")
    parser.add_argument("--clusters", type=int, default=50, help="to check (50)")
    options = parser.parse_args()
    with gzip.open(options.history, "rt") as lines:
        issues = [line for line in map(json.loads, lines) if line.get("kind", "issue") == "issue"]
    originals = {issue["id"]: issue["duplicate_of"] for issue in issues if "duplicate_of" in issue}
    with tempfile.TemporaryDirectory(prefix="crashmatch-bench-") as folder:
        clusters = find_clusters(options.build / "crashmatch", issues[-options.newest:],
                                 Path(folder))
    first = clusters[:options.clusters]
    groups = [{group_of(issue, originals) for issue in cluster} for cluster in first]
    some = sum(len(group) < len(cluster) for group, cluster in zip(groups, first))
    print(f"Of the first {len(first)} of {len(clusters)} clusters, people linked some issues in "
          f"{some}, and all in {sum(len(group) == 1 for group in groups)}.")


if __name__ == "__main__":
    main()
