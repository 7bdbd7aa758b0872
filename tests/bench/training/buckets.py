"""Draws labelled pairs from histories whose reports are already sorted into groups."""
from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any

Triage = dict[str, Any]

MOST_OF_A_GROUP = 4


def likenesses(triage: Triage) -> list[str]:
    """What another report must share with this one to make a pair worth learning from."""
    first = (triage["signatures"] or [{}])[0]
    parts = [*first.get("frames", [])[:3], first.get("message", "")[:20]]
    return [part for part in parts if part]


def draw(triages: list[Triage], groups: dict[str, str], count: int) -> Iterator[dict[str, str]]:
    """Yields up to `count` pairs of reports that look alike. They are the same if in one group."""
    random = Random(1)
    holders: dict[str, list[str]] = defaultdict(list)
    pairs = []
    for triage in triages:
        if triage["id"] not in groups:
            continue
        seen = [holders[part] for part in likenesses(triage) if holders[part]]
        if seen:
            pairs.append((triage["id"], random.choice(random.choice(seen))))
        for part in likenesses(triage):
            holders[part].append(triage["id"])
    random.shuffle(pairs)
    drawn: Counter[str] = Counter()
    for new, old in pairs:
        if drawn[groups[new]] < MOST_OF_A_GROUP and drawn.total() < count:
            drawn[groups[new]] += 1
            same = groups[new] == groups[old]
            yield {"new": new, "old": old, "label": "same" if same else "different"}
