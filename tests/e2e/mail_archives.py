"""Writes mail, and serves it as pipermail does or through a real HyperKitty."""
import calendar
import gzip
import hashlib
import html
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import formatdate
from pathlib import Path
from urllib.parse import quote

from loopback import NOT_FOUND, Loopback, Reply

DAY = 86400
HTML = {"Content-Type": "text/html"}


@dataclass
class Letter:
    name: str
    subject: str
    body: str
    parent: "Letter | None" = None
    age: float = 3600
    files: dict = field(default_factory=dict)

    def __post_init__(self):
        self.id = f"<{self.name}@example.org>"
        self.time = int(time.time() - self.age)

    def reply(self, name, body, **options):
        return Letter(name, f"Re: {self.subject}", body, self, **{"age": self.age - 60, **options})

    def headers(self):
        parent = {"In-Reply-To": self.parent.id} if self.parent else {}
        return {"Date": formatdate(self.time), "Subject": self.subject, "Message-ID": self.id,
                **parent}

    def as_mbox(self):
        message = EmailMessage()
        for name, value in {"From": "GC Developer <gc-dev@example.org>", **self.headers()}.items():
            message[name] = value
        message.set_content(self.body)
        for name, content in self.files.items():
            message.add_attachment(content, "application", "octet-stream", filename=name)
        text = re.sub(rb"(?m)^(>*From )", rb">\1", message.as_bytes())
        return f"From gc-dev@example.org {time.asctime(time.gmtime(self.time))}\n".encode() + text

    def as_pipermail(self):
        headers = "".join(f"{name}: {value}\n" for name, value in self.headers().items())
        body = re.sub(r"([-+,.\w]+)@([-+.\w]+)", r"\1 at \2", self.body)
        return (f"From gc-dev at example.org  {time.asctime(time.gmtime(self.time))}\n"
                f"From: gc-dev at example.org (GC Developer)\n{headers}\n{body}\n\n").encode()


def mbox(*letters):
    return b"".join(letter.as_mbox() + b"\n" for letter in letters)


def quoted(text):
    return "On Monday, GC Developer <gc-dev@example.org> wrote:\n\n" + re.sub("(?m)^", "> ", text)


def section(archive, options="", name="gc-dev"):
    return f'mailing-list "{name}" {{\n archive = "{archive}"\n {options}\n}}\n'


def messages_in(reports):
    """Each stored message by its id: a thread's first, and its replies."""
    threads = [report for report in reports.values() if report.get("kind") == "thread"]
    return {message["id"]: message for thread in threads
            for message in [thread, *thread.get("comments", [])] if "author" in message}


class Pipermail(Loopback):
    def __init__(self):
        super().__init__("/pipermail/gc-dev")
        self.letters = []
        self.files = {}
        self.suffix = ".txt"

    @staticmethod
    def month_of(letter):
        moment = time.gmtime(letter.time)
        return f"{moment.tm_year}-{calendar.month_name[moment.tm_mon]}"

    def page_of(self, letter):
        return f"{self.url}{self.month_of(letter)}/{self.letters.index(letter):06}.html"

    def month_file(self, letters, call):
        text = b"".join(letter.as_pipermail() for letter in letters)
        tag = f'"{hashlib.sha1(text).hexdigest()}"'
        if call.headers.get("if-none-match") == tag:
            return Reply(status=304)
        return Reply(gzip.compress(text) if self.suffix.endswith(".gz") else text,
                     headers={"ETag": tag})

    def message_page(self, letter):
        return (f'<H1>{html.escape(letter.subject)}</H1><B>GC Developer</B>'
                f'<A HREF="mailto:list?In-Reply-To={quote(letter.id)}">reply</A>'
                f"<I>{time.strftime('%a %b %d %H:%M:%S UTC %Y', time.gmtime(letter.time))}</I>"
                f"<!--beginarticle--><PRE>{html.escape(letter.body)}</PRE><!--endarticle-->")

    def answer(self, call):
        month = re.match(r"[^./]*", call.path).group()
        letters = [letter for letter in self.letters if self.month_of(letter) == month]
        if not call.path:
            return Reply("".join(f'<A href="{self.month_of(letter)}{self.suffix}">text</A>'
                                 for letter in self.letters), headers=HTML)
        if letters and call.path == month + self.suffix:
            return self.month_file(letters, call)
        if letters and call.path == f"{month}/thread.html":
            return Reply("".join(f'<LI><A HREF="{self.page_of(letter).rpartition("/")[2]}">'
                                 f"{html.escape(letter.subject)}\n</A>" for letter in letters),
                         headers=HTML)
        for letter in letters:
            if self.url + call.path == self.page_of(letter):
                return Reply(self.message_page(letter), headers=HTML)
        return Reply(self.files[call.path]) if call.path in self.files else NOT_FOUND


class Exports(Loopback):
    """HyperKitty's export alone, to damage as the real one cannot be made to. If `damage`
    gives blocks, the connection is dropped after them, as when a message breaks the export."""

    def __init__(self):
        super().__init__("/archives/list/gc-dev@example.org")
        self.letters = []
        self.damage = lambda packed: packed

    def answer(self, call):
        letters = [letter for letter in self.letters if call.query["start"]
                   <= time.strftime("%F", time.gmtime(letter.time)) < call.query["end"]]
        packed = gzip.compress(mbox(*letters), compresslevel=0)
        return Reply(self.damage(packed), headers={"Content-Type": "application/gzip"}, cut=True)


class HyperKitty:
    """The real one, in a process of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("hyperkitty_site.py")], cwd=folder,
            env=os.environ | {"TZ": "UTC"}, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            text=True)
        self.port = int(self.process.stdout.readline())

    def url(self, name):
        return f"http://127.0.0.1:{self.port}/archives/list/{name}@example.org/"

    def archive(self, name, *letters):
        (self.folder / "new.mbox").write_bytes(mbox(*letters))
        print(f"{name}@example.org", file=self.process.stdin, flush=True)
        assert self.process.stdout.readline() == "archived\n"

    def close(self):
        self.process.communicate(timeout=30)
