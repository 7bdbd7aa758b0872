"""Measures the built program, and SQLite's full-text search as a baseline."""
import http.client
import json
import os
import re
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

Report = dict[str, Any]


@dataclass
class Cost:
    seconds: float
    megabytes: float


def run(*command: str | Path, folder: Path, output: str | Path = os.devnull) -> Cost:
    """Returns the wall time and the peak resident memory."""
    print("+", *command, file=sys.stderr)
    start = time.perf_counter()
    with open(output, "w") as stream:
        process = subprocess.Popen(command, cwd=folder, stdout=stream)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command[0]} exited with {process.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)


class Server:
    def __init__(self, process: subprocess.Popen[bytes], address: str) -> None:
        self.process = process
        self.connection = http.client.HTTPConnection(address)

    def fetch(self, address: str, form: str | bytes | None = None) -> bytes:
        self.connection.request("POST" if form else "GET", address, form)
        response = self.connection.getresponse()
        body = response.read()
        if response.status != 200:
            sys.exit(f"{address} answered {response.status}: {body!r}")
        return body

    def api(self, address: str) -> Any:
        return json.loads(self.fetch(f"/api/{address}"))

    def triage(self, report: Report) -> float:
        """Returns the seconds from sending the request to reading the whole answer."""
        body = json.dumps({key: report[key] for key in ("project", "title", "body", "author")})
        start = time.perf_counter()
        self.connection.request("POST", "/api/triage", body.encode(),
                                {"Content-Type": "application/json"})
        response = self.connection.getresponse()
        answer = response.read()
        seconds = time.perf_counter() - start
        if response.status != 200 or "matches" not in json.loads(answer):
            sys.exit(f"/api/triage answered {response.status}: {answer!r}")
        return seconds

    def submit(self, report: Report) -> float:
        """Sends the report's text as a failed run's log, and returns the seconds to its triage."""
        address = "/api/builds?" + urlencode({"project": report["project"], "job": "benchmark"})
        start = time.perf_counter()
        self.fetch(address, report["body"].encode())
        return time.perf_counter() - start

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


@contextmanager
def serving(program: Path, folder: Path, settings: str = "") -> Iterator[Server]:
    config, log = folder / "serve.conf", folder / "serve.log"
    config.write_text(f'listen = "127.0.0.1:0"\n{settings}')
    with open(log, "w") as stream:
        process = subprocess.Popen([program, "--config", config, "serve"], cwd=folder,
                                   stderr=stream)
    try:
        while not (found := re.search(r"listening on http://(\S+)", log.read_text())):
            if process.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.02)
        yield Server(process, found[1])
    finally:
        process.terminate()
        process.wait()


def opening_text(report: Report) -> str:
    attachments = (attachment["body"] for attachment in report.get("attachments", []))
    return "\n".join([report.get("title", ""), report.get("body", ""), *attachments])


def full_text_search(history: Path, queries: list[Report],
                     folder: Path) -> tuple[float, list[float]]:
    """Returns the seconds to index the history in FTS5, and to get each query's top 50."""
    print("+ SQLite FTS5", file=sys.stderr)
    with closing(sqlite3.connect(folder / "fts5.db")) as database, open(history) as lines:
        start = time.perf_counter()
        database.execute("CREATE VIRTUAL TABLE reports USING fts5(text)")
        database.executemany("INSERT INTO reports VALUES (?)",
                             ((opening_text(json.loads(line)),) for line in lines))
        database.execute("INSERT INTO reports(reports) VALUES ('optimize')")
        database.commit()
        indexing = time.perf_counter() - start
        searches = []
        for query in queries:
            words = set(re.findall(r"[a-z][a-z0-9]+", opening_text(query).lower()))
            start = time.perf_counter()
            database.execute(
                "SELECT rowid FROM reports WHERE reports MATCH ? ORDER BY bm25(reports) LIMIT 50",
                (" OR ".join(f'"{word}"' for word in sorted(words)),)).fetchall()
            searches.append(time.perf_counter() - start)
    return indexing, searches
