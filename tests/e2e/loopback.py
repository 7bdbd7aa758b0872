"""An HTTP server on loopback, on which the Jenkins, Jira and pipermail stand-ins are built."""
import base64
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes


@dataclass
class Reply:
    """`body` is JSON, text, bytes, or an iterator of bytes. That is streamed in chunks, and with
    `cut` the connection is dropped before the last."""
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: bool = False


LOGIN_PAGE = Reply("<html><body><form>Sign in</form></body></html>",
                   headers={"Content-Type": "text/html;charset=utf-8"})
NOT_FOUND = Reply("<html>Not found</html>", 404, {"Content-Type": "text/html"})
SERVER_ERROR = Reply("<html>Oops</html>", 500, {"Content-Type": "text/html"})


def basic(user, password):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = Call(self.command, address.path, dict(parse_qsl(address.query)),
                    {name.lower(): value for name, value in self.headers.items()}, body)
        self.send(self.server.respond(call))

    do_GET = do_POST = serve

    def send(self, reply):
        body, headers = reply.body, {"Content-Type": "text/plain;charset=utf-8"}
        if isinstance(body, (dict, list)):
            body, headers = json.dumps(body), {"Content-Type": "application/json;charset=utf-8"}
        if isinstance(body, str):
            body = body.encode()
        whole = isinstance(body, bytes)
        headers |= {"Content-Length": str(len(body))} if whole else {"Transfer-Encoding": "chunked"}
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if whole:
            self.wfile.write(body)
            return
        for block in filter(None, body):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(block), block))
        self.close_connection = reply.cut
        self.wfile.write(b"" if reply.cut else b"0\r\n\r\n")

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            pass

    def log_message(self, *arguments):
        pass


class Loopback(ThreadingHTTPServer):
    """Subclasses define `answer`. `faults` maps a pattern for paths to the reply they get."""

    def __init__(self, prefix=""):
        super().__init__(("127.0.0.1", 0), Handler)
        self.prefix = prefix
        self.url = f"http://127.0.0.1:{self.server_address[1]}{prefix}/"
        self.calls = []
        self.faults = {}
        self.lock = threading.RLock()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def respond(self, call):
        with self.lock:
            if not call.path.startswith(self.prefix + "/"):
                return NOT_FOUND
            call.path = call.path[len(self.prefix) + 1:]
            self.calls.append(call)
            for pattern, reply in list(self.faults.items()):
                if re.search(pattern, call.path):
                    return reply
            return self.answer(call)

    def calls_to(self, pattern):
        return [call for call in self.calls if re.search(pattern, call.path)]
