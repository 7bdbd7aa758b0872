"""Runs the bot against the GitHub stand-in, for webhooks.py and chaos.py."""
import os
import resource
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "contrib" / "demo"))

from stand_in import TOKEN, WEBHOOK_SECRET  # noqa: E402

DEFAULT_PROGRAM = Path(__file__).resolve().parents[2] / "build" / "crashmatch"


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


class BotProcess:
    """It keeps its port and its log across restarts."""

    def __init__(self, program: Path, folder: Path, api: str, *repositories: str,
                 options: str = "") -> None:
        # A socket that never listens keeps the port from going to another program meanwhile.
        self.reservation = socket.socket()
        self.reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.reservation.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{self.reservation.getsockname()[1]}"
        self.program, self.folder = program.resolve(), folder
        self.hook = f"http://{address}/hooks/hub"
        names = '", "'.join(repositories)
        (folder / "crashmatch.conf").write_text(f"""
            listen = "{address}"
            github "hub" {{
                api = "{api}"
                repos = {{"{names}"}}
                token_env = "HUB_TOKEN"
                webhook_secret_env = "HUB_SECRET"
                post = true
                poll_seconds = 1
                write_interval_ms = 0
                max_posts_per_hour = 1000000
                {options}
            }}""")
        self.start()

    def start(self) -> None:
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen(
                [self.program, "serve"], cwd=self.folder, stdout=log, stderr=log,
                env=os.environ | {"HUB_TOKEN": TOKEN, "HUB_SECRET": WEBHOOK_SECRET})

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def log(self) -> str:
        return (self.folder / "log").read_text(errors="replace")

    def limit_files(self, size: int = resource.RLIM_INFINITY) -> None:
        """Writes past that size fail, as on a full disk."""
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def await_backfill(self, repositories: int = 1) -> None:
        if not wait_until(lambda: self.log().count("backfill done") >= repositories, 60):
            raise SystemExit(f"The backfill did not end:\n{self.log()}")

    def query(self, statement: str) -> object:
        database = sqlite3.connect(self.folder / "crashmatch.db")
        try:
            return database.execute(statement).fetchone()[0]
        finally:
            database.close()
