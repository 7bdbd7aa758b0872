#!/usr/bin/python3
"""Takes a part of each history back to an open backlog with no links or comments, runs `duplicates`
on it, and counts the clusters in which people had linked issues.

A part is FILE for the newest 5,000 issues of a gzipped history, or FILE:N to leave out its newest
N first.
"""
import argparse
import gzip
import json
import math
import tempfile
from pathlib import Path
from typing import Any

from measure import Report, run

ROOT = Path(__file__).resolve().parents[2]
KEPT_KEYS = {"kind", "id", "project", "title", "body", "author", "created_at", "url"}
ISSUES, CLUSTERS = 5000, 50

Cluster = dict[str, Any]


def original_of(issue: str, originals: dict[str, str]) -> str:
    """The least id stands for issues that were marked as duplicates of each other."""
    chain = []
    while issue not in chain:
        chain.append(issue)
        issue = originals.get(issue, issue)
    return min(chain[chain.index(issue):])


def find_clusters(program: Path, issues: list[Report], folder: Path) -> list[Cluster]:
    with open(folder / "backlog.jsonl", "w") as backlog:
        for issue in issues:
            print(json.dumps({key: issue[key] for key in KEPT_KEYS & set(issue)}), file=backlog)
    run(program, "import", "backlog.jsonl", folder=folder)
    run(program, "duplicates", "--json", folder=folder, output=folder / "clusters.jsonl")
    with open(folder / "clusters.jsonl") as lines:
        return [json.loads(line) for line in lines]


def judged_clusters(program: Path, part: str) -> list[Cluster]:
    """Each gains `groups`: how many bugs people made of its issues."""
    path, _, skipped = part.partition(":")
    with gzip.open(path, "rt") as lines:
        issues = [line for line in map(json.loads, lines) if line.get("kind", "issue") == "issue"]
    originals = {issue["id"]: issue["duplicate_of"] for issue in issues if "duplicate_of" in issue}
    with tempfile.TemporaryDirectory(prefix="crashmatch-bench-") as folder:
        clusters = find_clusters(program, issues[:len(issues) - int(skipped or 0)][-ISSUES:],
                                 Path(folder))
    return [cluster | {"groups": len({original_of(id, originals) for id in cluster["issues"]})}
            for cluster in clusters]


def is_linked(cluster: Cluster) -> bool:
    return bool(cluster["groups"] < len(cluster["issues"]))


def features_of(evidence: dict[str, float]) -> dict[str, float]:
    return {"1": 1, "log odds of link": math.log(evidence["link"] / (1 - evidence["link"])),
            "same_failure": evidence["same_failure"],
            "log1p(days_apart)": math.log1p(evidence["days_apart"]),
            "title_overlap": evidence["title_overlap"], "same_author": evidence["same_author"]}


def fit(clusters: list[Cluster]) -> dict[str, float]:
    """Logistic regression, by Newton's method on one weight at a time."""
    rows = [(features_of(cluster["evidence"]), is_linked(cluster)) for cluster in clusters]
    weights = dict.fromkeys(rows[0][0], 0.0)
    for name in list(weights) * 100:
        slope = curvature = 0.0
        for features, linked in rows:
            chance = 1 / (1 + math.exp(-sum(weights[key] * features[key] for key in weights)))
            slope += (linked - chance) * features[name]
            curvature += chance * (1 - chance) * features[name] ** 2
        weights[name] += slope / (curvature + 1)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+")
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build")
    parser.add_argument("--fit", action="store_true", help="print weights for resemblance_weigh")
    options = parser.parse_args()
    everything = []
    print(f"| Part | Clusters | Linked, of the first {CLUSTERS} | Wholly linked | Expected |")
    print("|---|---|---|---|---|")
    for part in options.parts:
        clusters = judged_clusters(options.build / "crashmatch", part)
        first = clusters[:CLUSTERS]
        print(f"| {Path(part).name} | {len(clusters)} | {sum(map(is_linked, first))} |",
              f"{sum(cluster['groups'] == 1 for cluster in first)} |",
              f"{sum(cluster['probability'] for cluster in first):.0f} |", flush=True)
        everything += clusters
    if options.fit:
        print(*(f"{weight:+.2f} * {name}" for name, weight in fit(everything).items()), sep="\n")


if __name__ == "__main__":
    main()
