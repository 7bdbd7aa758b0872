"""The made-up virtual machine's last ten days on GitHub Actions, and what happens next."""
import time
from random import Random

import traces
from actions import Actions, Job, Run
from forge import Repository, timestamp
from sample_history import AREAS, BUGS, DAY, GC, JIT, LIBRARY, RUNTIME, Area, site_of

HOUR = 3600
PLATFORMS = {"linux-x64": "ubuntu-24.04", "linux-arm64": "ubuntu-24.04-arm",
             "windows": "windows-2025"}
KNOWN_FLAKE = next(bug for bug in BUGS if site_of(bug) == "G1MarkStack::pop_chunk")
BREAK = ["Parse::inline_virtual_call(ciMethod*, int)", "Parse::do_call()", "Parse::do_one_block()"]

# The area, the file, the function, and what the change does to it.
Change = tuple[Area, str, str, str]
ROUTINE: list[Change] = [
    (GC, "g1Policy.cpp", "G1Policy::predict_pause", "Smooth the prediction of pauses"),
    (RUNTIME, "arguments.cpp", "Arguments::parse_option", "Name the option that is misspelt"),
    (JIT, "matcher.cpp", "Matcher::find_shared", "Share address modes on arm64"),
    (LIBRARY, "zip/Archive.java", "listEntries", "List a zip file's entries lazily"),
    (GC, "g1HeapSizing.cpp", "G1HeapSizing::shrink_target", "Shrink the heap more gently"),
]
CULPRIT: Change = (JIT, "doCall.cpp", "Parse::inline_virtual_call", "Inline virtual calls earlier")


def patch(function: str) -> str:
    return (f"@@ -210,4 +210,4 @@ void {function}(int depth) {{\n   int limit = budget(depth);\n"
            "-  if (limit > 0) {\n+  if (limit >= 0) {\n     visit(limit);\n   }")


def failed_test(test: str, error: str, line: int) -> str:
    """As Maven's Surefire prints it."""
    suite, _, _ = test.rpartition(".")
    file = f"{suite.rpartition('.')[2]}.java"
    return "\n".join([
        f"[ERROR] Tests run: 14, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 2.1 s "
        f"<<< FAILURE! -- in {suite}",
        f"[ERROR] {test} -- Time elapsed: 0.4 s <<< FAILURE!", error,
        f"\tat {test}({file}:{line})", "", "[INFO] BUILD FAILURE"])


class Builds:
    def __init__(self, actions: Actions, repository: Repository) -> None:
        self.actions = actions
        self.repository = repository
        self.random = Random(11)

    def crash(self, frames: list[str], machine: str) -> str:
        return traces.hotspot(traces.Run(self.random, "", machine), frames)

    def known_flake(self) -> str:
        return self.crash(KNOWN_FLAKE.frames + GC.callers, "linux-arm64")

    @staticmethod
    def jobs(outputs: dict[str, str]) -> list[Job]:
        """Every platform's job, which fails if it has output."""
        return [Job(name, outputs.get(name, ""), labels=[label])
                for name, label in PLATFORMS.items()]

    def merge(self, change: Change, at: float | None = None) -> int:
        area, file, function, title = change
        return self.repository.merge(title, {f"{area.folder}/{file}": patch(function)},
                                     area.people[-1], at=timestamp(at))

    def populate(self) -> None:
        """Mostly green. Two failures come and go, and a runner is lost once."""
        slow_socket = failed_test("example.net.PooledClientTest.reusesIdleSocket",
                                  "java.net.SocketTimeoutException: Read timed out", 88)
        for index, hours in enumerate(range(10 * 24, 0, -6)):
            at = time.time() - hours * HOUR
            area = AREAS[index % len(AREAS)]
            self.repository.commits.add(f"Extend {area.tests[index % 3]}",
                                        [f"test/{area.tests[index % 3]}.java"], area.people[0],
                                        timestamp(at - 60))
            outputs = ({"linux-arm64": self.known_flake()} if index % 9 == 1 else {}) | (
                {"windows": slow_socket} if index % 13 == 12 else {})
            jobs = self.jobs(outputs)
            if hours * HOUR == DAY - 6 * HOUR:
                jobs[-1] = Job("windows", lost=True, runner="windows-rack-2", labels=["windows"])
            run = self.actions.run(self.repository, jobs, at=at)
            if run.conclusion == "failure":
                self.actions.rerun(run, [Job(job.name, labels=job.labels) for job in jobs
                                         if job.conclusion == "failure"], at + HOUR / 2)

    def run_broken_main(self) -> Run:
        return self.actions.run(self.repository, self.jobs(
            {"linux-x64": self.crash(BREAK + JIT.callers[1:], "linux-x64")}))

    def break_main(self) -> None:
        """Five changes are merged and `main` crashes, and it does so again after a sixth."""
        for change in [*ROUTINE[:2], CULPRIT, *ROUTINE[2:4]]:
            self.merge(change)
        self.run_broken_main()
        self.merge(ROUTINE[4])
        self.run_broken_main()

    def open_red_pull_request(self) -> int:
        """Only one of its three failures is its own."""
        number = self.repository.open_pull(
            "Cache the parsed time zones", [f"{LIBRARY.folder}/time/ZoneRules.java"], "contributor")
        own = failed_test("example.time.ZoneRulesTest.readsWindowsNames",
                          "org.opentest4j.AssertionFailedError: expected: <UTC> but was: <null>",
                          57)
        self.actions.run(self.repository, pull=number, jobs=self.jobs({
            "linux-x64": self.crash(BREAK + JIT.callers[1:], "linux-x64"),
            "linux-arm64": self.known_flake(), "windows": own}))
        return number
