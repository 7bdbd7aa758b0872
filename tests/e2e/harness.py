"""Runs the built program in a scratch folder. CRASHMATCH_BUILD names the build folder."""
import http.client
import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CRASHMATCH_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "crashmatch"
SHARED = ROOT.parent / "shared"
SANITIZER_REPORT = re.compile(r"(Address|Leak|Thread|UndefinedBehavior)Sanitizer|runtime error:")
PATIENCE = 120  # Seconds. Only a test that fails waits this long.

needs_corpus = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference corpus is absent")


def wait_for(condition, what):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def call(url, path, body=None, headers=None, method=None, **options):
    """Returns the status and the body, parsed if it is JSON."""
    connection = http.client.HTTPConnection("127.0.0.1", urlsplit(url).port, timeout=PATIENCE)
    connection.request(method or ("GET" if body is None else "POST"), path,
                       json.dumps(body) if isinstance(body, dict) else body, headers or {},
                       **options)
    response = connection.getresponse()
    text = response.read().decode()
    connection.close()
    is_json = response.getheader("Content-Type") == "application/json"
    return response.status, json.loads(text) if is_json else text


@contextmanager
def reserved_port():
    """A port that refuses connections, and is given to nobody else, until a server takes it."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def assert_no_program_fault(log):
    assert not SANITIZER_REPORT.search(log) and "CRITICAL" not in log, log


def sql(path, statement, **options):
    with closing(sqlite3.connect(path, **options)) as database, database:
        return database.execute(statement).fetchall()


class Bot:
    def __init__(self, folder):
        self.folder = folder
        self.config = folder / "crashmatch.conf"
        self.database = folder / "crashmatch.db"
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("GITHUB_")}
        self.process = None
        self.url = None

    def configure(self, text, listen="127.0.0.1:0", **environment):
        self.config.write_text(f'listen = "{listen}"\n{text}\n')
        self.environment.update(environment)

    def run(self, *arguments, status=0, stdin=None):
        """Runs a command, and checks its exit status unless `status` is None."""
        result = subprocess.run(
            [PROGRAM, *map(str, arguments)], cwd=self.folder, env=self.environment,
            input=stdin or "", capture_output=True, text=True, errors="replace", timeout=300)
        assert_no_program_fault(result.stderr)
        assert status is None or result.returncode == status, result.stderr
        return result

    def json_lines(self, *arguments, **options):
        output = self.run(*arguments, **options).stdout
        return [json.loads(line) for line in output.split("\n") if line]

    def reports(self):
        """What is stored, by id."""
        return {report["id"]: report for report in self.json_lines("export")}

    def sql(self, statement):
        return sql(self.database, statement, timeout=PATIENCE)

    def skip_pauses(self):
        """Spares a test the seconds that the bot gives a lost post to land."""
        self.sql("UPDATE outbox SET not_before = 0")

    def write_history(self, reports, name="history.jsonl"):
        path = self.folder / name
        path.write_text("".join(json.dumps(report) + "\n" for report in reports))
        return path

    def serve(self, *arguments):
        """Starts the bot, and returns its address once it listens."""
        with open(self.folder / "out", "w") as output, open(self.folder / "log", "w") as log:
            self.process = subprocess.Popen([PROGRAM, "serve", *arguments], cwd=self.folder,
                                            env=self.environment, stdout=output, stderr=log)
        self.url = self.wait_for_log(r"listening on (http://\S+)").group(1)
        return self.url

    @property
    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    @property
    def output(self):
        return (self.folder / "out").read_text()

    def wait_for_log(self, pattern):
        def found():
            running = self.process.poll() is None
            match = re.search(pattern, self.log)
            assert match or running, self.log
            return match
        return wait_for(found, f"{pattern!r} in the log")

    def stop(self):
        process, self.process = self.process, None
        process.send_signal(signal.SIGTERM)
        try:
            assert process.wait(PATIENCE) == 0, self.log
        finally:
            process.kill()
        assert_no_program_fault(self.log)

    def kill(self):
        process, self.process = self.process, None
        process.kill()
        process.wait()
        assert_no_program_fault(self.log)

    def close(self):
        if self.process:
            print(self.log)
            self.stop()
