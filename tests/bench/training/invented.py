"""Invents small projects, each with two reports that show the same failure or two different ones.

Real histories have few builds, no first day and little of HotSpot, so these pairs supply them.
"""
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).resolve().parents[3] / "contrib" / "demo"))
import traces  # noqa: E402

Row = dict[str, str]

STOCK = ["java.lang.NullPointerException", "java.lang.IllegalStateException: Stream closed",
         "java.lang.IndexOutOfBoundsException: Index 3 out of bounds for length 3",
         "java.util.ConcurrentModificationException"]
CHECKS = ["0 <= i && i < _len) failed: illegal index", "!is_empty()) failed: empty list",
          "index < size()) failed: out of bounds"]
OUTER = ["Thread::call_run()", "thread_native_entry(Thread*)"]
LOADERS = ["java.net.URLClassLoader.findClass", "java.lang.ClassLoader.loadClass"]
COMPLAINTS = ["Exit code 134", "Nightly run stops", "It dies under load", "Problem after upgrade",
              "Server restarts", "Unexpected stop on start", "Fails now and then", "Bug report"]


@dataclass(frozen=True)
class Text:
    body: str
    title: str = ""


@dataclass(frozen=True)
class Crash:
    frames: list[str]
    file: str = ""
    line: int = 0
    check: str = ""


class Inventor:
    """Each method whose name starts with "same_" or "other_" returns two texts."""

    def __init__(self, random: Random) -> None:
        self.random = random

    def word(self) -> str:
        return "".join(self.random.choice("bdfgklmnprstvz") + self.random.choice("aeiou")
                       for _ in range(3))

    def phrase(self) -> str:
        return " ".join(self.word() for _ in range(self.random.randint(2, 5)))

    def native(self, least: int = 3, most: int = 7) -> list[str]:
        return [f"{self.word().title()}::{self.word()}_{self.word()}(int)"
                for _ in range(self.random.randint(least, most))]

    def managed(self, least: int = 2, most: int = 6) -> list[str]:
        return [f"org.{self.word()}.{self.word().title()}.{self.word()}{self.word().title()}"
                for _ in range(self.random.randint(least, most))]

    def assertion(self) -> Crash:
        check = f"{self.word()}->is_{self.word()}()) failed: {self.phrase()}"
        file = self.word() + self.random.choice([".cpp", ".cpp", ".hpp"])
        return Crash(self.native(), file, self.random.randrange(50, 3000), check)

    def crash(self) -> Crash:
        return self.assertion() if self.random.random() < 0.5 else Crash(self.native())

    def run(self) -> traces.Run:
        return traces.Run(self.random, "", "linux-x64")

    def hotspot(self, crash: Crash, header_only: bool = False) -> Text:
        site = crash.file and f"{crash.file}:{crash.line} assert({crash.check}"
        text = traces.hotspot(self.run(), crash.frames + OUTER, site)
        return Text(text.partition("Native frames")[0] if header_only else text)

    def gdb(self, frames: list[str]) -> Text:
        return Text("Program received signal SIGSEGV, Segmentation fault.\n" + "".join(
            f"#{number}  0x{self.run().address()} in {frame.partition('(')[0]} () from jvm.so\n"
            for number, frame in enumerate(frames)))

    def java(self, frames: list[str], exception: str) -> Text:
        return Text(traces.java(self.run(), frames, exception))

    def exception(self) -> str:
        own = f"java.lang.IllegalArgumentException: {self.phrase()}"
        return self.random.choice(STOCK) if self.random.random() < 0.5 else own

    def test(self, name: str, message: str, style: int, near: int = 40) -> Text:
        seconds, line = self.random.randrange(1, 900) / 100, near + self.random.randrange(6)
        return Text([
            f"--- FAIL: Test{name} ({seconds}s)\n    suite_test.go:{line}: {message}\nFAIL\n",
            f"FAILED tests/test_suite.py::test_{name.lower()} - AssertionError: {message}\n",
            f"[ERROR] test{name}(org.acme.SuiteTest)  Time elapsed: {seconds} s  <<< FAILURE!\n"
            f"java.lang.AssertionError: {message}\n\tat org.junit.Assert.fail(Assert.java:89)\n"
            f"\tat org.acme.SuiteTest.test{name}(SuiteTest.java:{line})\n",
        ][style])

    def expectation(self) -> str:
        return f"expected {self.random.randrange(9)} but got {self.random.randrange(10, 99)}"

    def compiler(self, file: str, name: str) -> Text:
        return Text(f"src/{file}.c:{self.random.randrange(200, 230)}:9: error: "
                    f"'{name}' undeclared (first use in this function)\n")

    def same_crash(self) -> tuple[Text, Text]:
        crash = self.crash()
        return self.hotspot(crash), self.hotspot(crash)

    def same_after_drift(self) -> tuple[Text, Text]:
        crash = self.assertion()
        moved = replace(crash, line=crash.line + self.random.choice([3, 20, 90, 400]))
        return self.hotspot(crash), self.hotspot(moved, self.random.random() < 0.4)

    def same_as_header(self) -> tuple[Text, Text]:
        crash = self.crash()
        return self.hotspot(crash, self.random.random() < 0.4), self.hotspot(crash, True)

    def same_in_gdb(self) -> tuple[Text, Text]:
        crash = Crash(self.native())
        return self.hotspot(crash), self.gdb(crash.frames)

    def same_under_other_outer_callers(self) -> tuple[Text, Text]:
        crash = replace(self.crash(), frames=self.native(3, 4))
        first, second = (replace(crash, frames=crash.frames + self.native(1, 3)) for _ in range(2))
        return self.hotspot(first), self.hotspot(second)

    def same_after_inlining(self) -> tuple[Text, Text]:
        crash = replace(self.crash(), frames=self.native(4, 7))
        lost = self.random.choice(crash.frames[:3])
        return self.hotspot(crash), self.hotspot(
            replace(crash, frames=[frame for frame in crash.frames if frame != lost]))

    def same_exception(self) -> tuple[Text, Text]:
        frames, exception = self.managed(), self.exception()
        pasted = frames[:self.random.randint(2, 8)]
        moved = [frame.replace("org.", self.random.choice(["org.", "io."])) for frame in pasted]
        return self.java(frames, exception), self.java(moved, exception)

    def same_with_other_values(self) -> tuple[Text, Text]:
        frames, words = self.managed(), self.phrase()
        first, second = (self.java(frames, f"java.io.IOException: {words} /tmp/{self.word()}/"
                                   f"{self.word()} at {self.random.randrange(999)}")
                         for _ in range(2))
        return first, second

    def same_as_title(self) -> tuple[Text, Text]:
        crash = self.crash()
        title = (f"assert({crash.check}" if crash.check
                 else f"SIGSEGV in {crash.frames[0].partition('(')[0]}")
        return Text("The log has expired.", title), self.hotspot(crash)

    def same_second_crash(self) -> tuple[Text, Text]:
        crash = self.crash()
        both = self.hotspot(self.crash()).body + "\n\n" + self.hotspot(crash).body
        return Text(both), self.hotspot(crash)

    def same_offset(self) -> tuple[Text, Text]:
        text = self.offset(self.word())
        return text, text

    def offset(self, module: str) -> Text:
        return Text("# A fatal error has been detected by the Java Runtime Environment:\n#\n"
                    f"#  SIGSEGV (0xb) at pc=0x{self.run().address()}, pid=7, tid=9\n#\n"
                    f"# Problematic frame:\n# C  [lib{module}.so+{self.run().offset()}]\n")

    def same_test(self) -> tuple[Text, Text]:
        name, style = self.word().title() + self.word().title(), self.random.randrange(3)
        words = self.random.choice(["", self.phrase() + ": "])
        return (self.test(name, words + self.expectation(), style),
                self.test(name, words + self.expectation(), style))

    def same_compile_error(self) -> tuple[Text, Text]:
        file, name = self.word(), f"{self.word()}_{self.word()}"
        return self.compiler(file, name), self.compiler(file, name)

    def other_callers_of_a_container(self) -> tuple[Text, Text]:
        helpers: list[list[str]] = [[], self.native(1, 1), self.native(1, 2)]
        helper = self.random.choice(helpers)
        crash = Crash([], self.word() + ".hpp", 145, self.random.choice(CHECKS))
        first, second = (self.hotspot(replace(crash, frames=helper + self.native()))
                         for _ in range(2))
        return first, second

    def other_container_with_no_caller(self) -> tuple[Text, Text]:
        crash = Crash(self.native(1, 1), self.word() + ".hpp", 294, self.random.choice(CHECKS))
        return self.hotspot(crash, True), self.hotspot(replace(crash, line=291), True)

    def other_callers_of_a_helper(self) -> tuple[Text, Text]:
        helper = self.random.choice([["java.util.ArrayList.get"], self.managed(1, 1)])
        exception = self.random.choice(STOCK)
        return (self.java(helper + self.managed(), exception),
                self.java(helper + self.managed(), exception))

    def other_function_under_one_caller(self) -> tuple[Text, Text]:
        callers = self.native(1, 4)
        return (self.hotspot(Crash(self.native(1, 2) + callers)),
                self.hotspot(Crash(self.native(1, 3) + callers)))

    def other_assertion_nearby(self) -> tuple[Text, Text]:
        crash, other = self.assertion(), self.assertion()
        frames = crash.frames if self.random.random() < 0.4 else other.frames
        near = replace(other, file=crash.file, line=crash.line + 9, frames=frames)
        return self.hotspot(crash), self.hotspot(near)

    def other_file_with_one_message(self) -> tuple[Text, Text]:
        first, second = (self.hotspot(replace(self.assertion(), check="false) failed: sanity"),
                                      self.random.random() < 0.5) for _ in range(2))
        return first, second

    def other_missing_class(self) -> tuple[Text, Text]:
        first, second = (self.java(LOADERS, "java.lang.ClassNotFoundException: "
                                   + self.managed(1, 1)[0]) for _ in range(2))
        return first, second

    def other_with_nothing_particular(self) -> tuple[Text, Text]:
        body = self.random.choice([
            'Exception in thread "main" java.lang.NullPointerException\n',
            "java.util.concurrent.TimeoutException: no answer after 600 seconds\n",
            "panic: runtime error: index out of range [0] with length 0\n",
            "java.lang.OutOfMemoryError: Java heap space\n"])
        title = self.random.choice(["", self.phrase()])
        return Text(body, title), Text(body, title)

    def other_offset(self) -> tuple[Text, Text]:
        module = self.word()
        return self.offset(module), self.offset(module)

    def other_test(self) -> tuple[Text, Text]:
        message, style = self.expectation(), self.random.randrange(3)
        first, second = (self.test(self.word().title() + self.word().title(), message, style)
                         for _ in range(2))
        return first, second

    def other_check_in_one_test(self) -> tuple[Text, Text]:
        name, style = self.word().title() + self.word().title(), self.random.randrange(3)
        words = self.random.choice(["wrong", "assertion failed: result", self.phrase()])
        first, second = (self.test(name, f"{words} {self.word()}: 4", style, line)
                         for line in (161, 174))
        return first, second

    def other_compile_error(self) -> tuple[Text, Text]:
        file = self.word()
        first, second = (self.compiler(file, f"{self.word()}_{self.word()}") for _ in range(2))
        return first, second


def scenarios(inventor: Inventor) -> dict[str, Callable[[], tuple[Text, Text]]]:
    return {name: getattr(inventor, name) for name in dir(inventor)
            if name.startswith(("same_", "other_"))}


def invent(seed: int, rounds: int) -> Iterator[tuple[list[Row], Row]]:
    """Yields the reports of each project, and its labelled pair."""
    random = Random(seed)
    for turn in range(rounds):
        for name, scenario in scenarios(Inventor(random)).items():
            first, second = scenario()
            kinds = random.choice([("issue", "issue"), ("issue", "issue"), ("issue", "build"),
                                   ("build", "build")])
            copies = random.choice([1, 1, 1, 2, 6]) if name.startswith("same_") else 1
            start = datetime(2020, 1, 1)
            days = [0] * copies + [random.choice([1, 7, 30, 200, 700])]
            texts = [(text, "issue" if text.title else kind)
                     for text, kind in [(first, kinds[0])] * copies + [(second, kinds[1])]]
            project = f"invented/{name}-{seed}-{turn}"
            reports = [{"kind": kind, "id": f"{project}#{number + 1}", "project": project,
                        "title": text.title or random.choice(COMPLAINTS), "body": text.body,
                        "created_at": f"{start + timedelta(days[number]):%Y-%m-%dT%H:%M:%SZ}"}
                       for number, (text, kind) in enumerate(texts)]
            yield reports, {"new": reports[-1]["id"], "old": reports[-2]["id"], "why": name,
                            "label": "same" if name.startswith("same_") else "different"}


def history_of(projects: list[tuple[list[Row], Row]]) -> list[Row]:
    return sorted((report for reports, _ in projects for report in reports),
                  key=lambda report: report["created_at"])
