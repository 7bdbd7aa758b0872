"""The shipped crash formats, on the samples of crash_samples.txt."""
import json
import os
from pathlib import Path
from random import Random

import pytest

from harness import SHARED, needs_corpus


def read_samples():
    blocks = Path(__file__).with_name("crash_samples.txt").read_text().split("\n=== ")[1:]
    return [block.split("\n", 2) for block in blocks]


SAMPLES = read_samples()
PASTES = {
    "plain": lambda text: text,
    "windows": lambda text: text.replace("\n", "\r\n"),
    "fenced": lambda text: f"It stopped again.\n\n```\n{text}```\nAny ideas?\n",
    "quoted": lambda text: "".join(f"> {line}" for line in text.splitlines(True)),
    "stamped": lambda text: "".join(f"[2024-03-04T09:15:{n % 60:02}.118Z] {line}"
                                    for n, line in enumerate(text.splitlines(True))),
}


def first_signatures(bot, texts):
    """One for each text, or {}."""
    for number, text in enumerate(texts):
        (bot.folder / str(number)).write_bytes(text.encode())
    found = bot.json_lines("extract", "--json", *range(len(texts)))
    return [next((s for s in found if s["input"] == str(n)), {}) for n in range(len(texts))]


def describe(signature, frames):
    site = "{file}:{line}".format(**signature) if "line" in signature else None
    parts = [signature.get("kind"), site, ", ".join(signature.get("frames", [])[:frames]),
             signature.get("message")]
    return " | ".join(part or "-" for part in parts)


@pytest.mark.parametrize("paste", PASTES)
def test_each_sample_gives_its_signature(bot, paste):
    # JSON with a prefix on each line is no longer JSON.
    samples = [s for s in SAMPLES if ".ips" not in s[0] or paste not in ("quoted", "stamped")]
    found = first_signatures(bot, [PASTES[paste](text) for _, _, text in samples])
    described = {name: describe(signature, expected.split(" | ")[2].count(",") + 1)
                 for (name, expected, _), signature in zip(samples, found)}
    assert described == {name: expected for name, expected, _ in samples}
    assert {signature["class"] for signature in found} == {"crash"}


def test_a_stock_message_is_generic_until_a_stack_shows_its_caller(bot):
    check = "cc: adt/List.h:294: T& List<T>::operator[](size_t): Assertion `i < n' failed.\n"
    stack = "#0 0x00401136 in abort ()\n#1 0x00401140 in weigh ()\n#2 0x00401150 in sell ()\n"
    texts = {
        "panic: runtime error: invalid memory address or nil pointer dereference\n": True,
        "./a.go:2:1: internal compiler error: panic: runtime error: index out of range [0]\n": True,
        "FATAL ERROR: v8::ToLocalChecked Empty MaybeLocal\n": True,
        "thread 12 panic: reached unreachable code\n": True,
        "#0  0xb7579fed in ?? ()\n#1  0x08177e00 in ?? ()\n": True,
        check: True,
        check + stack: False,
        "cc: /src/till.cc:9: void weigh(): Assertion `i < n' failed.\n": False,
    }
    found = first_signatures(bot, list(texts))
    assert all(found)
    assert dict(zip(texts, (s.get("generic", False) for s in found))) == texts


def test_words_of_a_format_in_other_text_give_nothing(bot):
    texts = ["TypeError: is what you get for a wrong type.\nWe met at noon (12:30:15).\n",
             "** (note) see the list\n", "FATAL ERROR: is printed in red\n",
             "[BUG] The list is not sorted\n", "Call Trace:\nis the kernel's word for it\n",
             "(12f4.a10): Break instruction exception - code 80000003 (first chance)\n",
             "Received signal 15\n", "Stacktrace:\nnone\n"]
    assert first_signatures(bot, texts) == [{}] * len(texts)


@needs_corpus
def test_reference_crashes(bot):
    folder = SHARED / "cases/formats"
    cases = [json.loads(line) for line in (folder / "expected.jsonl").read_text().splitlines()]
    cases = [case for case in cases if "top_frames" in case and "test" not in case]
    found = first_signatures(bot, [(folder / case["file"]).read_text() for case in cases])
    for case, signature in zip(cases, found):
        assert signature.get("frames", [])[:len(case["top_frames"])] == case["top_frames"], case
        assert case.get("message_has", "") in signature.get("message", ""), case


def test_a_large_log_gives_the_same_on_one_core_as_on_two(bot):
    random = Random(1)
    texts = [text for _, _, text in SAMPLES]
    texts += ["Running test a_0 ...\n", "a_0_PASSED\n", "##[group]Run make\n", "TILL DOWN: x\n",
              "Memory: 4k page, physical 16252928k(204800k free)\n"] * 3
    (bot.folder / "own.format").write_text('format till\ntrigger "TILL DOWN"\nheader TILL DOWN')
    bot.configure('rules = {"own.format"}')
    (bot.folder / "log.txt").write_text("".join(
        random.choice(texts).replace("weigh", f"weigh{n % 40}") + "ok\n" * random.randrange(3000)
        for n in range(700)))
    cores = os.sched_getaffinity(0)
    on_two = bot.json_lines("extract", "--json", "log.txt")
    os.sched_setaffinity(0, {min(cores)})
    try:
        on_one = bot.json_lines("extract", "--json", "log.txt")
    finally:
        os.sched_setaffinity(0, cores)
    assert len(on_one) > 50 and on_one == on_two


def test_a_title_that_quotes_an_assertion_has_its_words(bot):
    [found] = first_signatures(bot, ["nightly - Assertion failed: the latch must not be pinned\n"])
    assert (found["kind"], found["message"]) == ("assert", "the latch must not be pinned")
