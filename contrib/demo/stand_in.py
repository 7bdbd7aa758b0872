"""A GitHub on loopback, laid out as Enterprise Server is, for the demo and the tests."""
import hashlib
import hmac
import http.client
import json
import queue
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, quote_plus, unquote, urlsplit

import code_routes
import issue_routes
from actions import Actions
from actions_routes import ActionsRoutes
from forge import Forge, Json, Repository
from graphql_api import GraphApi
from rest_api import Answer, Request, RestApi, refusal

TOKEN = "stand-in-token"
WEBHOOK_SECRET = "stand-in-secret"
BOT_LOGIN = "triage-account"


def webhook_request(event: str, payload: Json, secret: str = WEBHOOK_SECRET,
                    form: bool = False) -> tuple[bytes, dict[str, str]]:
    text = json.dumps(payload)
    body = (f"payload={quote_plus(text)}" if form else text).encode()
    return body, {
        "Content-Type": "application/x-www-form-urlencoded" if form else "application/json",
        "X-GitHub-Event": event,
        "X-GitHub-Delivery": str(uuid.uuid4()),
        "X-Hub-Signature-256": "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()}


def post(url: str, body: bytes, headers: dict[str, str]) -> int:
    """Returns the status, or 0 if there was no answer."""
    address = urlsplit(url)
    connection = http.client.HTTPConnection(address.netloc, timeout=60)
    try:
        connection.request("POST", address.path, body, headers)
        return connection.getresponse().status
    except (OSError, http.client.HTTPException):
        return 0
    finally:
        connection.close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "StandIn"

    def serve(self) -> None:
        address = urlsplit(self.path)
        length = int(self.headers.get("Content-Length", 0))
        request = Request(self.command, unquote(address.path), dict(parse_qsl(address.query)),
                          {name.lower(): value for name, value in self.headers.items()},
                          self.rfile.read(length))
        answer = self.server.respond(request) if len(request.body) == length else None
        if answer is None:
            self.close_connection = True
            return
        body = encode(answer)
        self.send_response(answer.status)
        for name, value in ({"Content-Type": "application/json", "Content-Length": str(len(body))}
                            | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PATCH = serve

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            pass

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


def encode(answer: Answer) -> bytes:
    return answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()


class StandIn(ThreadingHTTPServer):
    """Serves from its creation until `close`. Set `webhook_url` to have changes announced."""
    request_queue_size = 128

    def __init__(self, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.web = f"http://127.0.0.1:{self.server_address[1]}"
        self.forge = Forge(self.web, self.announce)
        self.api = self.forge.api
        self.actions = Actions(self.forge)
        self.actions_routes = ActionsRoutes(self.actions, f"{self.web}/storage")
        self.rest = RestApi(self.forge, [*issue_routes.ROUTES, *code_routes.ROUTES,
                                         *self.actions_routes.routes()])
        self.graph = GraphApi(self.forge)
        self.lock = threading.RLock()
        self.tokens = {TOKEN: BOT_LOGIN}
        self.limit: int | None = None
        self.used = 0
        self.resets_at = int(time.time()) + 3600
        self.webhook_url: str | None = None
        self.outgoing: queue.Queue[tuple[str, bytes, dict[str, str]] | None] = queue.Queue()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        threading.Thread(target=self.send_webhooks, daemon=True).start()

    def close(self) -> None:
        self.outgoing.put(None)
        self.shutdown()
        self.server_close()

    def create(self, name: str, private: bool = False) -> Repository:
        return self.forge.create(name, private)

    def announce(self, event: str, payload: Json) -> None:
        if self.webhook_url:
            self.outgoing.put((self.webhook_url, *webhook_request(event, payload)))

    def send_webhooks(self) -> None:
        while delivery := self.outgoing.get():
            self.deliver(*delivery)
            self.outgoing.task_done()

    def deliver(self, url: str, body: bytes, headers: dict[str, str]) -> None:
        post(url, body, headers)

    def respond(self, request: Request) -> Answer | None:
        """Returning None closes the connection with no answer."""
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        request.login = self.tokens.get(token)
        if "user-agent" not in request.headers:
            return refusal(403, "A User-Agent header is required")
        if token and not request.login:
            return refusal(401, "Bad credentials")
        with self.lock:
            if request.path.startswith("/storage/"):
                return self.actions_routes.download(request)
            if request.path == "/api/graphql":
                return self.graph.answer(request)
            return self.within_quota(request)

    def within_quota(self, request: Request) -> Answer:
        if time.time() >= self.resets_at:
            self.used, self.resets_at = 0, int(time.time()) + 3600
        if self.limit is not None and self.used >= self.limit:
            answer = refusal(403, "API rate limit exceeded")
        else:
            answer = self.conditionally(request)
            self.used += answer.status != 304 or not request.login
        if self.limit is not None:
            answer.headers |= {"X-RateLimit-Limit": str(self.limit),
                               "X-RateLimit-Remaining": str(max(self.limit - self.used, 0)),
                               "X-RateLimit-Reset": str(self.resets_at),
                               "X-RateLimit-Resource": "core"}
        return answer

    def conditionally(self, request: Request) -> Answer:
        answer = self.rest.answer(request)
        answer.body = encode(answer)
        if request.method != "GET" or answer.status != 200:
            return answer
        etag = answer.headers["ETag"] = f'W/"{hashlib.sha1(answer.body).hexdigest()}"'
        unchanged = request.headers.get("if-none-match") == etag
        return Answer(304, b"", {"ETag": etag}) if unchanged else answer
