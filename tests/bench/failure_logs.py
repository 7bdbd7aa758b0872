"""Prints a planted fault as its tool would, different in what each run changes."""
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).resolve().parents[2] / "contrib/demo"))
import traces  # noqa: E402


@dataclass(frozen=True)
class Fault:
    """One way in which one test fails. `name` is in every log of it, and in no other test's."""
    tool: str
    area: str
    name: str
    check: str
    line: int


def pytest(fault: Fault, random: Random) -> str:
    path, got = f"tests/test_{fault.area}.py", random.randrange(9)
    return (f"{'=' * 30} FAILURES {'=' * 30}\n{'_' * 20} test_{fault.name} {'_' * 20}\n\n"
            f"    def test_{fault.name}():\n>       assert result.{fault.check} == 12\n"
            f"E       AssertionError: wrong {fault.check}: {got}\n\n"
            f"{path}:{fault.line}: AssertionError\n{'=' * 20} short test summary info {'=' * 20}\n"
            f"FAILED {path}::test_{fault.name} - AssertionError: wrong {fault.check}: {got}\n"
            f"{'=' * 20} 1 failed, 212 passed in {random.uniform(20, 90):.2f}s {'=' * 20}")


def surefire(fault: Fault, random: Random) -> str:
    suite = f"{fault.area.title()}Test"
    return (f"[ERROR] {fault.name}(org.example.{suite})  Time elapsed: {random.random():.3f} s"
            f"  <<< FAILURE!\njava.lang.AssertionError: {fault.check} expected:<12> but was:"
            f"<{random.randrange(9)}>\n\tat org.junit.Assert.fail(Assert.java:89)\n"
            f"\tat org.example.{suite}.{fault.name}({suite}.java:{fault.line})\n")


def go_test(fault: Fault, random: Random) -> str:
    return (f"--- FAIL: Test{fault.name} ({random.random():.2f}s)\n    {fault.area}_test.go:"
            f"{fault.line}: {fault.check} = {random.randrange(9)}, want 12\nFAIL\n"
            f"FAIL\texample.org/vm/{fault.area}\t{random.uniform(1, 9):.3f}s")


def cargo_test(fault: Fault, random: Random) -> str:
    test = f"{fault.area}::tests::{fault.name}"
    return (f"test {test} ... FAILED\n\nfailures:\n\n---- {test} stdout ----\n"
            f"thread '{test}' panicked at src/{fault.area}.rs:{fault.line}:9:\n"
            f"assertion failed: result.{fault.check} > 0\n\nfailures:\n    {test}\n\n"
            f"test result: FAILED. 80 passed; 1 failed; finished in {random.random():.2f}s")


def gtest(fault: Fault, random: Random) -> str:
    test = f"{fault.area.title()}Test.{fault.name}"
    return (f"[ RUN      ] {test}\n/work/src/{fault.area}_test.cc:{fault.line}: Failure\n"
            f"Value of: result.{fault.check}()\n  Actual: false\nExpected: true\n"
            f"[  FAILED  ] {test} ({random.randrange(900)} ms)")


def jest(fault: Fault, random: Random) -> str:
    return (f"FAIL src/{fault.area}.test.js\n  ● {fault.area} › {fault.name}\n\n"
            f"    TypeError: Cannot read properties of undefined (reading '{fault.check}')\n\n"
            f"      at Object.<anonymous> (src/{fault.area}.test.js:{fault.line}:7)\n\n"
            f"Tests:       1 failed, {random.randrange(90, 99)} passed")


def frames_of(fault: Fault) -> list[str]:
    area = fault.area.title()
    return [f"{area}Table::{fault.check}_{fault.name}(Node*)", f"{area}Phase::{fault.check}(int)",
            f"{area}Worker::run()", "Thread::call_run()"]


def hotspot(fault: Fault, random: Random) -> str:
    return traces.hotspot(traces.Run(random, "", ""), frames_of(fault))


def gcc(fault: Fault, random: Random) -> str:
    return (f"src/{fault.area}.c:{fault.line}:{random.randrange(5, 40)}: error: "
            f"'{fault.name}_{fault.check}' undeclared (first use in this function)\n"
            f"make: *** [Makefile:40: {fault.area}.o] Error 1")


OUTAGES = {
    "disk": "cp: error writing 'out/libvm.so': No space left on device",
    "runner": "##[error]The runner has received a shutdown signal. This can happen when the "
              "runner service is stopped, or a manually started runner is canceled.",
    "checkout": "fatal: unable to access 'https://git.example/vm.git/': "
                "Could not resolve host: git.example",
}

TOOLS: dict[str, Callable[[Fault, Random], str]] = {
    tool.__name__: tool
    for tool in (pytest, surefire, go_test, cargo_test, gtest, jest, hotspot, gcc)}


def log_of(faults: list[Fault], random: Random) -> str:
    parts = [OUTAGES[fault.name] if fault.tool == "outage" else TOOLS[fault.tool](fault, random)
             for fault in faults]
    return "\n\n".join(["+ ./ci/test", *parts, "##[error]Process completed with exit code 1.\n"])
