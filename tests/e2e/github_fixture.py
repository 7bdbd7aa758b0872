"""The GitHub stand-in with what only tests need: a record of requests, faults and files."""
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Callable

import pytest

from harness import wait_for

sys.path.append(str(Path(__file__).resolve().parents[2] / "contrib" / "demo"))

import sample_history  # noqa: E402
import traces  # noqa: E402
from actions import Job  # noqa: E402
from forge import timestamp  # noqa: E402
from rest_api import Answer, Request, invalid, refusal  # noqa: E402
from stand_in import BOT_LOGIN, TOKEN, WEBHOOK_SECRET, StandIn, post, webhook_request  # noqa: E402

__all__ = ["Answer", "BOT_LOGIN", "GitHub", "Job", "LONG_AGO", "MARKER", "Request", "TOKEN",
           "WEBHOOK_SECRET", "crash", "invalid", "post", "refusal", "sample_history", "timestamp",
           "traces", "webhook_request"]

LONG_AGO = "2024-03-01T12:00:00Z"
MARKER = "<!-- crashmatch -->"


def crash(name: str, seed: int = 0, version: str = "21.0.4", fenced: bool = True) -> str:
    """A HotSpot crash that is the same failure exactly when `name` is the same."""
    run = traces.Run(Random(seed), "", "linux-x64-1", version)
    trace = traces.hotspot(run, [f"{name}Table::find_{name.lower()}(Symbol*)",
                                 f"{name}Cache::refill(int)", f"{name}Phase::run()"])
    return f"```\n{trace}\n```" if fenced else trace


@dataclass
class Fault:
    pattern: str
    answer: Callable[[Request], Answer | None]
    times: int


class GitHub(StandIn):
    def __init__(self, port: int = 0) -> None:
        self.requests: list[Request] = []
        self.faults: list[Fault] = []
        self.exchanges: list[tuple[Request, Answer]] = []  # those that no fault answered
        super().__init__(port)

    def fault(self, pattern, answer, times=1):
        """Gives `answer` (or what it returns; None drops the connection) to the next requests
        whose "METHOD PATH" matches."""
        self.faults.append(Fault(pattern, answer if callable(answer) else lambda _: answer, times))

    def answer_normally(self, request):
        return super().respond(request)

    def lose_reply(self, pattern):
        def act_and_drop(request):
            self.answer_normally(request)
        self.fault(pattern, act_and_drop)

    def serve_file(self, path, content, **headers):
        answer = content if isinstance(content, Answer) else Answer(200, content, headers)
        self.fault(f"GET {re.escape(path)}$", answer, times=-1)
        return self.web + path

    def respond(self, request: Request) -> Answer | None:
        fault = next((fault for fault in self.faults if fault.times and
                      re.search(fault.pattern, f"{request.method} {request.path}")), None)
        if fault:
            fault.times -= 1
        answer = fault.answer(request) if fault else super().respond(request)
        request.status = answer.status if answer else 0
        self.requests.append(request)
        if answer and not fault:
            self.exchanges.append((request, answer))
        return answer

    def seen(self, pattern):
        return [request for request in list(self.requests)
                if re.search(pattern, f"{request.method} {request.path}")]

    def writes(self):
        return self.seen("(POST|PATCH) /api/v3")

    def section(self, options="", repos=None, name="hub", token=True):
        names = ", ".join(f'"{repo}"' for repo in repos or
                          [repository.name for repository in self.forge.repositories])
        usual = {"api": f'"{self.api}"', "repos": f"{{{names}}}", "write_interval_ms": 0,
                 "webhook_secret_env": "HUB_SECRET"} | ({"token_env": "HUB_TOKEN"} if token else {})
        lines = [f"{key} = {value}" for key, value in usual.items() if f"{key} =" not in options]
        return "\n".join([f'github "{name}" {{', *lines, options, "}\n"])

    def configure(self, bot, options="", more="", **section):
        bot.configure(self.section(options, **section) + more,
                      HUB_TOKEN=TOKEN, HUB_SECRET=WEBHOOK_SECRET)

    def serve(self, bot, backfills=1):
        """Starts the bot, waits for that many backfills to end, and then sends it webhooks."""
        bot.serve()
        if backfills:
            bot.wait_for_log(r"(?s)" + "backfill done for.*" * backfills)
        self.webhook_url = bot.url.rstrip("/") + "/hooks/hub"

    def send(self, event, payload, **options):
        return post(self.webhook_url, *webhook_request(event, payload, **options))


def fill(repository, count, comments=False):
    for index in range(count):
        at = timestamp(1_700_000_000 + index * 100)
        number = repository.open_issue(f"Old question {index}", "How?", at=at)
        if comments:
            repository.comment(number, f"Answer {index}", at=at)


def bot_comments(repository, number=None, login=BOT_LOGIN):
    comments = list(repository.comments.values())
    return [comment["body"] for comment in comments
            if comment["user"]["login"] == login and number in (None, comment["number"])]


def await_comment(repository, number, holding="", login=BOT_LOGIN):
    """Returns the bot's one comment on that issue, once it holds that text."""
    wait_for(lambda: any(holding in body for body in bot_comments(repository, number, login)),
             f"a comment on #{number} with {holding!r}")
    (comment,) = bot_comments(repository, number, login)
    return comment


def links(comment, repository, number):
    return f"({repository.page_of(number)})" in comment


def settle(github, repository):
    """Returns once the bot has dealt with all earlier webhooks, since it works in order."""
    github.outgoing.join()
    name = f"Barrier{repository.last_number}"
    repository.open_issue(name, crash(name), at=LONG_AGO)
    await_comment(repository, repository.open_issue(name, crash(name, 1)))


@pytest.fixture
def github():
    server = GitHub()
    yield server
    server.close()


@pytest.fixture
def repository(github):
    """acme/vm, whose #1 is an old report of `crash("Known")`."""
    created = github.create("acme/vm")
    created.permissions["maintainer"] = "write"
    created.open_issue("Crash in the known table", crash("Known"), at=LONG_AGO)
    return created
