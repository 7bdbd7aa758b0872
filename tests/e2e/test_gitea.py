"""The GitHub plugin against a real Gitea."""
import base64
import itertools
import time

import pytest

from gitea_fixture import gitea  # noqa: F401
from github_fixture import MARKER, crash
from harness import wait_for
from runs_fixture import ci, feed_folder  # noqa: F401

SECRET = "gitea-webhook-secret"
NAMES = (f"vm{index}" for index in itertools.count())


class Project:
    def __init__(self, server, bot, with_code=False):
        self.server, self.bot = server, bot
        created = server.call("POST", "/user/repos", name=next(NAMES), auto_init=with_code)
        self.name = created["full_name"]
        self.call("PUT", "/collaborators/maintainer", permission="write")
        self.label = self.call("POST", "/labels", name="comp:vm", color="#336699")["id"]
        self.known = self.open("The known crash", crash("Known"), "maintainer", labels=[self.label],
                               assignees=["maintainer"])

    def call(self, method, path, who="bot", **fields):
        return self.server.call(method, f"/repos/{self.name}{path}", who, **fields)

    def open(self, title, body="", who="reporter", **fields):
        return self.call("POST", "/issues", who, title=title, body=body, **fields)["number"]

    def comment(self, number, body, who="reporter"):
        return self.call("POST", f"/issues/{number}/comments", who, body=body)["id"]

    def bot_comments(self, number):
        return [comment["body"] for comment in self.call("GET", f"/issues/{number}/comments")
                if comment["body"].startswith(MARKER)]

    def link(self, number):
        return f"({self.server.web}/{self.name}/issues/{number})"

    def configure(self, options="", more=""):
        time.sleep(1)  # Gitea's times are whole seconds, and what is filed so far is backlog.
        self.bot.configure(f"""github "gitea" {{
            api = "{self.server.api}"
            repos = {{"{self.name}"}}
            token_env = "GITEA_TOKEN"
            webhook_secret_env = "GITEA_SECRET"
            write_interval_ms = 0
            poll_seconds = 3600
            post = true
            {options}
        }}
        {more}""", GITEA_TOKEN=self.server.token, GITEA_SECRET=SECRET)


@pytest.fixture
def project(gitea, bot):  # noqa: F811
    return Project(gitea, bot)


@pytest.mark.parametrize("content_type", ["json", "form"])
def test_a_new_issue_gets_one_comment_by_webhook(bot, project, content_type):
    repeat = project.open("An old repeat", crash("Known", 1))
    project.configure()
    url = bot.serve().rstrip("/") + "/hooks/gitea"
    bot.wait_for_log("backfill done")
    project.call("POST", "/hooks", type="gitea", active=True, events=["issues", "issue_comment"],
                 config={"url": url, "content_type": content_type, "secret": SECRET})
    number = project.open("It crashes: 1 + 1 & 100%", crash("Known", 2))
    (comment,) = wait_for(lambda: project.bot_comments(number), "the comment")
    assert project.link(project.known) in comment

    project.comment(number, f"/crashmatch not #{project.known}", "maintainer")
    wait_for(lambda: project.link(project.known) not in project.bot_comments(number)[0], "the edit")
    bot.stop()
    bot.run("sync")
    assert len(project.bot_comments(number)) == 1 and not project.bot_comments(repeat)


def test_polling_reads_pages_changes_attachments_and_deletions(bot, gitea):  # noqa: F811
    project = Project(gitea, bot, with_code=True)
    questions = [project.open(f"Question {index}") for index in range(4)]
    remark = project.comment(project.known, "Regretted remark")
    project.call("POST", "/contents/src/table.c", new_branch="fix",
                 content=base64.b64encode(b"int x;\n").decode())
    pull = project.call("POST", "/pulls", head="fix", base="main", title="Fix the table",
                        body=f"Fixes #{questions[1]}")["number"]
    project.comment(pull, "Looks good")
    wait_for(lambda: project.call("GET", f"/pulls/{pull}")["mergeable"], "the merge check")
    project.call("POST", f"/pulls/{pull}/merge", Do="merge")
    wait_for(lambda: project.call("GET", f"/issues/{questions[1]}")["closed_at"], "the closing")
    project.configure("audit_seconds = 0")
    assert f"{project.name} as bot" in bot.run("check").stdout
    bot.run("sync")
    reports = bot.reports()
    assert len(reports) == 6
    known, change = reports[f"{project.name}#1"], reports[f"{project.name}#{pull}"]
    assert (known["components"], known["assignees"]) == (["comp:vm"], ["maintainer"])
    assert (change["kind"], change["files"]) == ("change", ["src/table.c"])
    assert reports[f"{project.name}#{questions[1]}"]["fixed_by"] == change["id"]

    pushed = project.call("POST", "/contents/src/cache.c", "maintainer", message="Add a cache",
                          content=base64.b64encode(b"int y;\n").decode())["commit"]["sha"]
    first = project.call("GET", f"/git/commits/{change['commit']}")["parents"][0]["sha"]
    project.comment(project.known,
                    f"{project.server.web}/{project.name}/compare/{first}...{pushed}")
    bot.run("sync")
    reports = bot.reports()
    assert reports[change["id"]]["parent"] == first
    assert reports[f"{project.name}@{pushed[:12]}"].items() >= {
        "parent": change["commit"], "author": "maintainer", "files": ["src/cache.c"]}.items()

    number = project.open("See the file")
    url = project.server.attach(f"/repos/{project.name}/issues/{number}", "hs_err_pid7.log",
                                crash("Known", 1, fenced=False))
    project.comment(number, f"[hs_err_pid7.log]({url})")
    project.comment(number, "/crashmatch quiet")
    project.call("DELETE", f"/issues/{questions[0]}")
    project.call("DELETE", f"/issues/comments/{remark}")
    bot.run("sync")
    (comment,) = project.bot_comments(number)
    assert project.link(project.known) in comment
    reports = bot.reports()
    assert f"{project.name}#{questions[0]}" not in reports and "Regretted" not in str(reports)

    project.name = project.call("PATCH", "", name="renamed")["full_name"]
    bot.run("sync")
    assert {report["project"] for report in bot.reports().values()} == {"bot/renamed"}


def test_the_bot_labels_and_assigns(bot, project):
    history = [{"id": f"{project.name}#{900 + index}", "project": project.name,
                "title": f"Crash {index}", "body": crash("Known" if index % 2 else "Other", index),
                "components": ["comp:vm" if index % 2 else "comp:gc"],
                "assignees": ["maintainer" if index % 2 else "gc-dev"],
                "created_at": time.strftime("%FT%TZ", time.gmtime(time.time() - 86400 * index))}
               for index in range(60, 3, -1)]
    project.configure("label_above = 0.3\nassign_above = 0.3")
    bot.run("import", bot.write_history(history))
    bot.run("sync")
    number = project.open("It crashes", crash("Known", 2))
    bot.run("sync")
    issue = project.call("GET", f"/issues/{number}")
    assert [label["name"] for label in issue["labels"]] == ["comp:vm"]
    assert [person["login"] for person in issue["assignees"]] == ["maintainer"]


def test_an_issue_is_filed_and_reopened(bot, project, ci):  # noqa: F811
    def filed():
        return project.call("GET", "/issues?state=all&created_by=bot")
    ci.project = project.name
    project.configure(more=ci.section("file_issues = true\nreopen_issues = true"))
    ci.sync()
    for _ in range(2):
        ci.run("Fresh")
    ci.sync()
    (issue,) = filed()
    assert "find_fresh" in issue["title"]

    project.call("PATCH", f"/issues/{issue['number']}", "maintainer", state="closed")
    bot.run("sync")
    ci.run()
    ci.run("Fresh")
    ci.sync()
    assert [each["state"] for each in filed()] == ["open"]
