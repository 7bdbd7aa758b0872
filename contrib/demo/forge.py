"""Repositories, issues and comments in memory, in the shapes that GitHub gives them."""
import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import shapes
from commits import Commits, Files, patches_of
from shapes import Json, timestamp, user

__all__ = ["Forge", "Json", "Pull", "Repository", "timestamp"]


@dataclass
class Pull:
    """What a pull request has beyond an issue."""
    patches: dict[str, str]
    branch: str
    head: str
    base: str = "main"
    fork: str | None = None  # the owner of the fork that has the branch
    merge_commit: str | None = None


class Forge:
    """`announce` is called with the name and payload of each webhook."""

    def __init__(self, web: str, announce: Callable[[str, Json], object]) -> None:
        self.web = web
        self.api = f"{web}/api/v3"
        self.announce = announce
        self.ids = itertools.count(1000)
        self.repositories: list[Repository] = []

    def create(self, name: str, private: bool = False) -> "Repository":
        self.repositories.append(Repository(self, name, private))
        return self.repositories[-1]

    def find(self, name: str) -> "Repository | None":
        """By its id, its name or a name that it once had."""
        return next((repository for repository in self.repositories
                     if name.lower() in repository.aliases), None)


class Repository:
    def __init__(self, forge: Forge, name: str, private: bool) -> None:
        self.forge = forge
        self.id = next(forge.ids)
        self.name = name
        self.aliases = {str(self.id), name.lower()}
        self.private = private
        self.issues: dict[int, Json] = {}
        self.comments: dict[int, Json] = {}
        self.pulls: dict[int, Pull] = {}
        self.commits = Commits()
        self.closers: dict[int, int | str] = {}  # the pull request or commit that closed an issue
        self.originals: dict[int, int] = {}  # of the issues closed as duplicates
        self.has_issues = True
        self.departed: dict[int, tuple[Repository, int] | None] = {}
        self.labels: set[str] = set()
        self.contents: dict[str, str] = {}
        self.permissions: dict[str, str] = {}
        self.last_number = 0

    @property
    def url(self) -> str:
        return f"{self.forge.api}/repos/{self.name}"

    def describe(self, fork: str | None = None) -> Json:
        """With `fork`, describes that owner's copy."""
        if fork:
            return shapes.repository(
                self.forge.web, self.forge.api, f"{fork}/{self.name.split('/')[1]}",
                user(fork)["id"]) | {"fork": True, "private": self.private}
        return shapes.repository(self.forge.web, self.forge.api, self.name, self.id) | {
            "private": self.private, "has_issues": self.has_issues}

    def page_of(self, number: int) -> str:
        kind = "pull" if number in self.pulls else "issues"
        return f"{self.forge.web}/{self.name}/{kind}/{number}"

    def show_issue(self, issue: Json) -> Json:
        url = f"{self.url}/issues/{issue['number']}"
        shown = issue | shapes.links(url, "comments events labels") | {
            "html_url": self.page_of(issue["number"]), "repository_url": self.url,
            "assignee": next(iter(issue["assignees"]), None),
            "milestone": issue["milestone"] and shapes.milestone(issue["milestone"]["title"])}
        if "pull_request" in issue:
            shown["pull_request"] = issue["pull_request"] | shapes.links(url, "diff html patch")
        return shown

    def show_pull(self, number: int) -> Json:
        issue, pull = self.show_issue(self.issues[number]), self.pulls[number]
        url = f"{self.url}/pulls/{number}"

        def end(branch: str, sha: str, fork: str | None) -> Json:
            home = self.describe(fork)
            return {"label": f"{home['owner']['login']}:{branch}", "ref": branch, "sha": sha,
                    "repo": home, "user": home["owner"]}
        shared = ("id node_id number html_url state locked title user body milestone "
                  "created_at updated_at closed_at assignee assignees author_association")
        related = "comments commits issue review_comment review_comments statuses"
        return {key: issue[key] for key in shared.split()} | {
            "merged_at": issue["pull_request"]["merged_at"], "merge_commit_sha": pull.merge_commit,
            "labels": [shapes.full_label(label["name"]) for label in issue["labels"]],
            "head": end(pull.branch, pull.head, pull.fork), "auto_merge": None,
            "base": end(pull.base, self.commits.tips["main"], None),
            "_links": {name: {"href": url} for name in f"{related} html self".split()},
        } | shapes.links(url, f"{related} diff patch")

    def show_comment(self, comment: Json) -> Json:
        number = comment["number"]
        return {key: value for key, value in comment.items() if key != "number"} | {
            "url": f"{self.url}/issues/comments/{comment['id']}",
            "html_url": f"{self.page_of(number)}#issuecomment-{comment['id']}",
            "issue_url": f"{self.url}/issues/{number}"}

    def comments_on(self, number: int) -> list[Json]:
        return [comment for comment in list(self.comments.values()) if comment["number"] == number]

    def payload(self, action: str, issue: Json | None = None, **more: Any) -> Json:
        shown = {"issue": self.show_issue(issue)} if issue else {}
        return {"action": action, "repository": self.describe(), **shown, **more}

    def _authored(self, author: str, body: str | None, at: str | None) -> Json:
        association = "MEMBER" if author in self.permissions else "NONE"
        return shapes.identity("I", next(self.forge.ids)) | {
            "user": user(author), "body": body, "author_association": association,
            "created_at": at or timestamp(), "updated_at": at or timestamp()}

    def _change(self, issue: Json, labels: Iterable[str] | None = None,
                assignees: Iterable[str] | None = None, **fields: Any) -> None:
        if labels is not None:
            issue["labels"] = [shapes.label(name) for name in labels]
            self.labels.update(label["name"] for label in issue["labels"])
        if assignees is not None:
            issue["assignees"] = [user(login) for login in assignees]
        issue.update(fields)

    def _add(self, title: str, body: str | None, author: str, at: str | None,
             fields: Json) -> Json:
        issue: Json = self._authored(author, body, at) | {
            "number": self.last_number + 1, "title": title, "state": "open", "state_reason": None,
            "closed_at": None, "labels": [], "assignees": [], "milestone": None, "comments": 0,
            "locked": False}
        self._change(issue, **fields)
        self.last_number = max(self.last_number, issue["number"])
        self.issues[issue["number"]] = issue
        return issue

    def open_issue(self, title: str, body: str | None = "", author: str = "reporter",
                   at: str | None = None, **fields: Any) -> int:
        """`labels` and `assignees` take names. Any other field is as GitHub spells it."""
        issue = self._add(title, body, author, at, fields)
        self.forge.announce("issues", self.payload("opened", issue))
        return int(issue["number"])

    def edit_issue(self, number: int, action: str = "edited", **fields: Any) -> None:
        self._change(self.issues[number], **{"updated_at": timestamp(), **fields})
        self.forge.announce("issues", self.payload(action, self.issues[number]))

    def close_issue(self, number: int, reason: str = "completed", at: str | None = None,
                    by: int | str | None = None, original: int | None = None,
                    **fields: Any) -> None:
        """`by` is the pull request or commit that closes it, and `original` what it duplicates."""
        if by:
            self.closers[number] = by
        if original:
            self.originals[number] = original
        self.edit_issue(number, "closed", state="closed", state_reason=reason,
                        closed_at=at or timestamp(), updated_at=at or timestamp(), **fields)

    def reopen_issue(self, number: int) -> None:
        self.closers.pop(number, None)
        self.originals.pop(number, None)
        self.edit_issue(number, "reopened", state="open", state_reason="reopened", closed_at=None)

    def _remove(self, number: int) -> Json:
        for comment in self.comments_on(number):
            del self.comments[comment["id"]]
        return self.issues.pop(number)

    def delete_issue(self, number: int) -> None:
        self.departed[number] = None
        self.forge.announce("issues", self.payload("deleted", self._remove(number)))

    def transfer_issue(self, number: int, to: "Repository") -> int:
        to.last_number += 1
        for comment in self.comments_on(number):
            to.comments[comment["id"]] = comment | {"number": to.last_number}
        moved = self.issues[number] | {"number": to.last_number, "updated_at": timestamp()}
        to.issues[to.last_number] = moved
        self.departed[number] = (to, to.last_number)
        changes = {"new_issue": to.show_issue(moved), "new_repository": to.describe()}
        self.forge.announce("issues",
                            self.payload("transferred", self._remove(number), changes=changes))
        return to.last_number

    def rename(self, name: str) -> None:
        changes = {"repository": {"name": {"from": self.name.split("/")[1]}}}
        self.name = name
        self.aliases.add(name.lower())
        self.forge.announce("repository", self.payload("renamed", changes=changes))

    def _add_pull(self, title: str, files: Files, author: str, body: str, at: str | None,
                  fields: Json) -> int:
        issue = self._add(title, body, author, at, {"pull_request": {"merged_at": None}} | fields)
        branch = f"change-{issue['number']}"
        patches = patches_of(files)
        self.pulls[issue["number"]] = Pull(
            patches, branch, self.commits.add(title, patches, author, at, branch))
        return int(issue["number"])

    def _announce_pull(self, action: str, number: int) -> None:
        self.forge.announce("pull_request", self.payload(action, number=number,
                                                         pull_request=self.show_pull(number)))

    def open_pull(self, title: str, files: Files, author: str = "contributor", body: str = "",
                  at: str | None = None, fork: bool = False, base: str = "main") -> int:
        number = self._add_pull(title, files, author, body, at, {})
        self.pulls[number].fork = author if fork else None
        self.pulls[number].base = base
        self._announce_pull("opened", number)
        return number

    def push(self, number: int, message: str = "Answer the review") -> str:
        """Adds a commit to a pull request."""
        pull = self.pulls[number]
        pull.head = self.commits.add(message, branch=pull.branch)
        self.issues[number]["updated_at"] = timestamp()
        self._announce_pull("synchronize", number)
        return pull.head

    def merge(self, title: str, files: Files, author: str, body: str = "",
              at: str | None = None, **fields: Any) -> int:
        """Adds a pull request that was squashed onto `main`."""
        when = at or timestamp()
        number = self._add_pull(title, files, author, body, when, {
            "state": "closed", "closed_at": when, "pull_request": {"merged_at": when}, **fields})
        pull = self.pulls[number]
        if self.issues[number]["pull_request"]["merged_at"]:
            pull.merge_commit = self.commits.add(f"{title} (#{number})", pull.patches, author, when)
        self._announce_pull("closed", number)
        return number

    def _announce_comment(self, action: str, comment: Json) -> None:
        self.forge.announce("issue_comment", self.payload(
            action, self.issues[comment["number"]], comment=self.show_comment(comment)))

    def comment(self, number: int, body: str, author: str = "reporter",
                at: str | None = None) -> int:
        comment = self._authored(author, body, at) | {"number": number}
        issue = self.issues[number]
        self.comments[comment["id"]] = comment
        issue["comments"] += 1
        issue["updated_at"] = max(issue["updated_at"], comment["created_at"])
        self._announce_comment("created", comment)
        return int(comment["id"])

    def edit_comment(self, comment_id: int, body: str) -> None:
        self.comments[comment_id].update(body=body, updated_at=timestamp())
        self._announce_comment("edited", self.comments[comment_id])

    def delete_comment(self, comment_id: int) -> None:
        comment = self.comments.pop(comment_id)
        self.issues[comment["number"]]["comments"] -= 1
        self._announce_comment("deleted", comment)

    def load(self, history: Iterable[Json]) -> None:
        """Adds reports in crashmatch's history format, whose ids end in #NUMBER."""
        for report in history:
            number = int(report["id"].rpartition("#")[2])
            title, body = report.get("title", ""), report.get("body", "")
            author, at = report.get("author", "reporter"), report.get("created_at")
            if report.get("kind") == "change":
                self.merge(title, report.get("files", []), author, body, at, number=number)
                continue
            self.open_issue(title, body, author, at, number=number,
                            labels=report.get("labels", report.get("components", [])),
                            assignees=report.get("assignees", []))
            for comment in report.get("comments", []):
                self.comment(number, comment["body"], comment.get("author", "reporter"),
                             comment.get("created_at", at))
            if report.get("closed_at"):
                reason = "duplicate" if report.get("duplicate_of") else "completed"
                self.close_issue(number, reason, report["closed_at"])
