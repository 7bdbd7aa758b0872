"""The parts of GitHub's JSON that stand in many answers."""
import hashlib
import time
import zlib
from functools import cache
from typing import Any

Json = dict[str, Any]

FOUNDED = "2020-01-01T00:00:00Z"
USER_LINKS = ("avatar events followers following gists html organizations received_events repos "
              "starred subscriptions")
REPOSITORY_LINKS = ("archive assignees blobs branches collaborators comments commits compare "
                    "contents contributors deployments downloads events forks git_commits git_refs "
                    "git_tags hooks issue_comment issue_events issues keys labels languages merges "
                    "milestones notifications pulls releases stargazers statuses subscribers "
                    "subscription tags teams trees clone git ssh svn")


def timestamp(seconds: float | None = None) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def sha_of(*parts: object) -> str:
    return hashlib.sha1(repr(parts).encode()).hexdigest()


def links(url: str, names: str) -> Json:
    """An object's own address, and those that every answer has though nothing follows them."""
    return {"url": url} | {f"{name}_url": f"{url}/{name}" for name in names.split()}


def identity(kind: str, key: int | str) -> Json:
    number = key if isinstance(key, int) else zlib.crc32(key.encode())
    return {"id": number, "node_id": f"{kind}_{number}"}


@cache
def user(login: str, kind: str = "User") -> Json:
    return identity("U", login) | links(f"/users/{login}", USER_LINKS) | {
        "login": login, "type": "Bot" if login.endswith("[bot]") else kind, "gravatar_id": "",
        "site_admin": False}


def profile(login: str) -> Json:
    return (user(login) | dict.fromkeys("bio blog company email hireable location name".split())
            | dict.fromkeys("followers following public_gists public_repos".split(), 0)
            | {"created_at": FOUNDED, "updated_at": FOUNDED})


def label(name: str) -> Json:
    return identity("LA", name) | {
        "url": f"/labels/{name}", "name": name, "description": "", "color": "ededed",
        "default": False}


def full_label(name: str) -> Json:
    return label(name) | {"archived_at": None, "archived_by": None}


def milestone(title: str) -> Json:
    return identity("MI", title) | links("/milestones/1", "html labels") | {
        "number": 1, "title": title, "state": "open", "description": None, "creator": None,
        "open_issues": 0, "closed_issues": 0, "created_at": FOUNDED, "updated_at": FOUNDED,
        "closed_at": None, "due_on": None}


def repository(web: str, api: str, name: str, number: int) -> Json:
    owner, short_name = name.split("/")
    return (identity("R", number) | links(f"{api}/repos/{name}", REPOSITORY_LINKS)
            | dict.fromkeys("description homepage language license mirror_url".split())
            | dict.fromkeys("archived disabled fork has_discussions has_downloads has_pages "
                            "has_projects has_wiki".split(), False)
            | dict.fromkeys("forks forks_count open_issues open_issues_count size "
                            "stargazers_count watchers watchers_count".split(), 0)
            | dict.fromkeys(["created_at", "pushed_at", "updated_at"], FOUNDED)
            | {"name": short_name, "full_name": name, "owner": user(owner, "Organization"),
               "html_url": f"{web}/{name}", "default_branch": "main", "private": False,
               "has_issues": True})
