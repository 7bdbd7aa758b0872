"""Writes histories of issues and runs, an hour apart, and reads their failures."""
import time

from crashes import MARKING, console, crash
from github_fixture import timestamp


class History:
    def __init__(self, hours=600):
        self.lines = []
        self.now = time.time() - hours * 3600

    def tick(self):
        self.now += 3600
        return timestamp(self.now)

    def add(self, **keys):
        self.lines.append({"project": "acme/vm", "created_at": self.tick(), **keys})
        return self.lines[-1]

    def issue(self, frames=MARKING, version="21.0.3", **keys):
        number = len(self.lines) + 1
        body = crash(frames, number, version) if frames else "It went down."
        return self.add(**{"id": f"acme/vm#{number}", "title": f"Report {number}", "body": body,
                           "author": f"reporter-{number}", **keys})

    def close(self, issue, resolution="fixed", **keys):
        issue.update(closed_at=self.tick(), resolution=resolution, **keys)

    def run(self, *failures, commit=None, job="linux", branch="main", **keys):
        """Each failure is a stack's frames, or a log's text. With none, the run passed."""
        number = len(self.lines) + 1
        if failures:
            keys["body"] = console(*(each if isinstance(each, str) else crash(each, number)
                                     for each in failures))
        return self.add(kind="build", id=keys.pop("id", f"run-{number}"), job=job, branch=branch,
                        result="failed" if failures else "passed",
                        commit=commit or f"c{number:06}", **keys)

    def pull(self, *failures, number=900, **keys):
        return self.run(*failures, pull_request=f"acme/vm#{number}", **keys)

    def replay(self, bot):
        """Returns a function from a line to its triage."""
        triages = {each["id"]: each
                   for each in bot.json_lines("replay", bot.write_history(self.lines))}
        return lambda line: triages[line["id"]]

    def failures(self, bot):
        """Returns a function from a line to its first failure."""
        triage = self.replay(bot)
        return lambda line: triage(line)["failures"][0]


def stored_ids(bot):
    """Each stored report's public failure ids."""
    return {id: [each["failure"] for each in report["failure_ids"]]
            for id, report in bot.reports().items() if "failure_ids" in report}
