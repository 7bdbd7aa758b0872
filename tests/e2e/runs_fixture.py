"""A CI whose runs the test makes up, for a project on the GitHub stand-in."""
import hashlib
import json
import time

import pytest

from feed_plugin import build_feed
from github_fixture import BOT_LOGIN, crash, timestamp

FULL_DISK = "tar: out.tar: Cannot write: No space left on device"


def sha(name):
    return hashlib.sha1(str(name).encode()).hexdigest()


class Ci:
    """Each run starts a second after the last, unless it is `age` seconds old."""

    def __init__(self, bot, plugins, project="acme/vm"):
        self.bot, self.plugins, self.project = bot, plugins, project
        self.events = []
        self.count = 0
        self.clock = time.time() + 600

    def section(self, options=""):
        return (f'plugin_dir = "{self.plugins}"\n'
                f'feed "ci" {{ events = "events" poll_seconds = 1\n{options} }}\n')

    def run(self, *failures, job="linux", commit=None, age=None, **keys):
        """A failure is a crash's name, or with a space in it a log's text. With none, it passed."""
        self.count += 1
        self.clock += 1
        run = {"kind": "build", "id": f"ci/{self.count}", "project": self.project, "job": job,
               "url": f"https://ci.example/runs/{self.count}", "branch": "main",
               "commit": sha(commit or f"commit {self.count}"),
               "machine": f"agent-{self.count % 3}",
               "created_at": timestamp(self.clock if age is None else time.time() - age),
               "result": "failed" if failures else "passed", **keys}
        if failures:
            texts = [each if " " in each else crash(each, self.count, fenced=False)
                     for each in failures]
            run["attachments"] = [{"id": "log", "body": "+ make check\n" + "\n\n".join(texts)}]
        self.events.append({"event": "report", **run})
        return run

    def head(self, pull_request, commit):
        self.events.append({"event": "head", "pull_request": pull_request, "commit": sha(commit)})

    def offer(self):
        draft = self.bot.folder / "draft"
        draft.write_text(json.dumps(self.events))
        draft.rename(self.bot.folder / "events")
        self.events = []

    def sync(self, **options):
        self.offer()
        return self.bot.run("sync", **options)

    def serve_until_a_post_fails(self):
        """A pass would wait some seconds to try again. After this, the next tries at once."""
        self.offer()
        self.bot.serve()
        self.bot.wait_for_log("and will try again")
        self.bot.stop()
        self.bot.skip_pauses()


def filed_issues(repository):
    return [issue for issue in list(repository.issues.values())
            if issue["user"]["login"] == BOT_LOGIN]


@pytest.fixture(scope="session")
def feed_folder(tmp_path_factory):
    return build_feed(tmp_path_factory.mktemp("plugins"))


@pytest.fixture
def ci(bot, feed_folder):
    return Ci(bot, feed_folder)
