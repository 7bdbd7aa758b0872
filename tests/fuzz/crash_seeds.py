#!/usr/bin/python3
"""Writes seeds for the fuzzers of extraction, into FOLDER/extract and FOLDER/formats."""
import argparse
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for name in ("extract", "formats"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    common = (ROOT / "config/formats/common.format").read_text()
    hints = "".join(path.read_text() for path in sorted(ROOT.glob("config/hints/*")))
    samples = (ROOT / "tests/e2e/crash_samples.txt").read_text().split("\n=== ")[1:]
    for number, sample in enumerate(samples):
        title, _, text = sample.split("\n", 2)
        (folder / f"extract/{number}").write_text(text)
        language = re.split(r"\W", title)[0]
        path = ROOT / f"config/formats/crashes/{language}.format"
        rules = common + path.read_text() if path.exists() else hints
        (folder / f"formats/{number}").write_text(f"{rules}\0{text}")


if __name__ == "__main__":
    main()
