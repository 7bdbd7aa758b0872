"""Plays a seeded project's CI, with flakes, breaks, bad machines and authors' faults."""
import time
from dataclasses import dataclass, field
from random import Random
from typing import Any

from failure_logs import OUTAGES, TOOLS, Fault, log_of

PROJECT = "acme/vm"
DAY = 86400
AREAS = "parser heap loader socket cache codec planner timer".split()
VERBS = "reads merges rejects keeps splits retries sorts drops".split()
NOUNS = "header batch prefix window cursor frame handle token quota".split()
CHECKS = "size state offset".split()
FLAKY_CHECKS = "deadline pending".split()
MACHINES = [f"agent-{number}" for number in range(1, 9)]
JOBS = {f"{tool}-linux": tool for tool in TOOLS if tool != "gcc"} | {
    f"{tool}-mac": tool for tool in ("hotspot", "gtest", "pytest")}
COMMITS_A_DAY, PUSHES_A_DAY = 14, 39

Line = dict[str, Any]


@dataclass
class Planted:
    """A fault that is on the main branch, or on one machine, for a time."""
    cause: str
    fault: Fault
    start: float
    end: float
    rate: float = 1
    machine: str | None = None
    runs_on_main: int = 0


@dataclass
class Played:
    line: Line
    time: float
    faults: list[tuple[str, Fault]] = field(default_factory=list)  # each with its cause


def stamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


class Project:
    def __init__(self, seed: int, days: int, start: float) -> None:
        self.random = Random(seed)
        self.start, self.days = start, days
        self.tests = [(tool, area, f"{verb}_{noun}_in_{area}_{index}")
                      for index, tool in enumerate(TOOLS) for area in AREAS
                      for verb, noun in zip(self.random.sample(VERBS, 8), NOUNS)]
        self.random.shuffle(self.tests)
        self.planted: list[Planted] = []
        self.played: list[Played] = []
        self.plant()

    def fault(self, checks: list[str], compiles: bool = False) -> Fault:
        """A few fragile tests take most faults, so one test fails in several ways."""
        while True:
            tool, area, name = self.tests[int(len(self.tests) * self.random.random() ** 3)]
            check = self.random.choice(checks)
            if not (compiles and tool == "gcc"):
                return Fault(tool, area, name, check,
                             len(name) * 7 + 13 * (CHECKS + FLAKY_CHECKS).index(check))

    def moment(self) -> float:
        return self.start + self.random.uniform(0, self.days * DAY)

    def plant(self) -> None:
        random = self.random
        for _ in range(self.days // 3):
            start = self.moment()
            self.planted.append(Planted("flake", self.fault(FLAKY_CHECKS, True), start,
                                        start + random.uniform(5, 40) * DAY,
                                        0.005 * 30 ** random.random()))
        for _ in range(self.days // 2):
            fault, start = self.fault(CHECKS), self.moment()
            for _ in range(2 if random.random() < 0.2 else 1):  # The second is a regression.
                end = start + 3600 * 2 ** random.uniform(0, 5)
                self.planted.append(Planted("break", fault, start, end))
                start = end + random.uniform(2, 20) * DAY
        for _ in range(self.days // 15):
            start = self.moment()
            fault = random.choice([Fault("outage", "", "disk", "", 0),
                                   self.fault(FLAKY_CHECKS, True)])
            self.planted.append(Planted("machine", fault, start, start + 2 * DAY, 0.7,
                                        random.choice(MACHINES)))

    def run(self, job: str, now: float, code_time: float, own: Fault | None, keys: Line) -> bool:
        """Plays one attempt, and returns whether it passed."""
        random = self.random
        machine = random.choice(MACHINES)
        met = [each for each in self.planted
               if each.start <= (now if each.machine else code_time) < each.end
               and each.fault.tool in (JOBS[job], "gcc", "outage")
               and each.machine in (None, machine) and random.random() < each.rate]
        faults = {each.fault: each.cause for each in met}
        if own and own.tool in (JOBS[job], "gcc"):
            faults.setdefault(own, "author")
        if random.random() < 0.004:
            faults[Fault("outage", "", random.choice(list(OUTAGES)), "", 0)] = "outage"
        for stopper in ("outage", "gcc"):
            stoppers = [fault for fault in faults if fault.tool == stopper]
            faults = {stoppers[0]: faults[stoppers[0]]} if stoppers else faults
        faults = {fault: faults[fault] for fault in {each.name: each for each in faults}.values()}
        for each in met:
            each.runs_on_main += each.fault in faults and "pull_request" not in keys
        line = {"kind": "build", "id": f"run-{len(self.played)}", "project": PROJECT, "job": job,
                "branch": "main", "machine": machine, "platform": job.rpartition("-")[2],
                "created_at": stamp(now), "result": "failed" if faults else "passed", **keys}
        if faults:
            line["body"] = log_of(list(faults), random)
        self.played.append(Played(line, now, [(cause, fault) for fault, cause in faults.items()]))
        return not faults

    def push(self, now: float, own: Fault | None, rerun_chance: float, keys: Line) -> None:
        keys = {"commit": f"{self.random.getrandbits(160):040x}", **keys}
        for job in JOBS:
            started = now + self.random.uniform(5, 300)
            passed = self.run(job, started, now, own, {"attempt": 1, **keys})
            if not passed and self.random.random() < rerun_chance:
                self.run(job, started + self.random.uniform(1200, 7200), now, own,
                         {"attempt": 2, **keys})

    def play(self) -> list[Played]:
        """Returns the runs in order. The main branch gets a commit for each break and each fix."""
        random = self.random
        changes = [moment for each in self.planted if each.cause == "break"
                   for moment in (each.start, each.end) if moment < self.start + self.days * DAY]
        for now in changes + [self.moment()
                              for _ in range(COMMITS_A_DAY * self.days - len(changes))]:
            self.push(now, None, 0.3, {})
        for number in range(PUSHES_A_DAY * self.days // 3):
            now = self.moment()
            own = self.fault(CHECKS) if random.random() < 0.4 else None
            keys = {"pull_request": f"{PROJECT}#{100000 + number}", "fork": random.random() < 0.2}
            for _ in range(random.randint(1, 5)):
                self.push(now, own, 0.5, keys)
                own = own if random.random() < 0.4 else None
                now += random.uniform(0.05, 1) * DAY
        self.played.sort(key=lambda each: each.time)
        return self.played
