"""The first signature of each real log, against the labels in corpus_failures.tsv."""
from pathlib import Path

import pytest

from harness import SHARED, needs_corpus

pytestmark = needs_corpus

LOGS = SHARED / "corpus" / "logs"
LABELS = Path(__file__).with_name("corpus_failures.tsv")
REQUIRED_PERCENT = {("hotspot",): 100, ("openj9", "dotnet", "jtreg", "other"): 95}
CRASH_KINDS = ("assert", "out-of-memory", "panic")


def read_labels(folders):
    """Kind, site and top frame, by path."""
    lines = LABELS.read_text().splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {path: (kind, site, frame) for path, kind, site, frame in rows
            if Path(path).parts[0] in folders}


def first_signatures(bot, paths):
    found = bot.json_lines("extract", "--json", *(LOGS / path for path in paths))
    return {signature["input"]: signature for signature in reversed(found)}


def described(first, with_site):
    if not first:
        return "none", "", ""
    site = f"{first.get('file')}:{first.get('line')}" if with_site else ""
    # A stack with no header has no kind, which the labels call a failure.
    return first.get("kind", "failure"), site, (first.get("frames") or [""])[0]


def is_crash(signature):
    kind = signature.get("kind", "")
    return kind.startswith("SIG") or kind in CRASH_KINDS


@pytest.mark.parametrize("folders", REQUIRED_PERCENT, ids="-".join)
def test_first_signature_has_the_labelled_kind_site_and_top_frame(bot, folders):
    labels = read_labels(folders)
    logs = {str(path.relative_to(LOGS)) for folder in folders
            for path in (LOGS / folder).rglob("*") if path.is_file()}
    assert logs and set(labels) == logs

    firsts = first_signatures(bot, labels)
    right = 0
    for path, expected in labels.items():
        found = described(firsts.get(str(LOGS / path)), with_site=bool(expected[1]))
        if found == expected:
            right += 1
        else:
            print(f"{path}\n  expected {expected}\n  found    {found}")
    print(f"{right} of {len(labels)} right")
    assert 100 * right >= REQUIRED_PERCENT[folders] * len(labels)


def test_console_of_a_passing_build_gives_no_crash(bot):
    consoles = [path for path in sorted(LOGS.glob("jenkins/console*/*"))
                if b"Finished: SUCCESS" in path.read_bytes()]
    assert consoles
    assert not list(filter(is_crash, bot.json_lines("extract", "--json", *consoles)))
