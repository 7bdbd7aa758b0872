"""The part of GitHub's GraphQL API that tells of merged pull requests and of how issues closed."""
from collections.abc import Callable, Sequence
from typing import Any

from forge import Forge, Json, Repository
from graphql_query import Query
from rest_api import Answer, Request, refusal

MAX_CONNECTION_SIZE = 100


def connection(items: Sequence[Any], show: Callable[[Any], Json]) -> Callable[..., Json]:
    def page(first: int = 0, last: int = 0, after: str | None = None, **_: Any) -> Json:
        if not 1 <= first + last <= MAX_CONNECTION_SIZE:
            raise ValueError("A connection needs `first` or `last`, from 1 to 100")
        start = max(len(items) - last, 0) if last else int(after or 0)
        end = start + first + last
        return {"nodes": [show(item) for item in items[start:end]], "totalCount": len(items),
                "pageInfo": {"hasNextPage": end < len(items), "endCursor": str(end)}}
    return page


def actor(user: Json | None) -> Json | None:
    return user and {"__typename": user["type"], "login": user["login"].removesuffix("[bot]")}


def show_item(repository: Repository, number: int) -> Json:
    issue = repository.issues[number]
    return {"id": issue["node_id"], "number": number, "url": repository.page_of(number),
            "title": issue["title"], "body": issue["body"] or "", "author": actor(issue["user"]),
            "authorAssociation": issue["author_association"], "createdAt": issue["created_at"],
            "updatedAt": issue["updated_at"], "labels": connection(issue["labels"], dict),
            "repository": show_repository(repository)}


def show_commit(repository: Repository, sha: str) -> Json:
    commit = repository.commits.by_sha[sha]
    return {"__typename": "Commit", "oid": sha, "repository": show_repository(repository),
            "parents": connection(commit.parents, lambda parent: show_commit(repository, parent)),
            "associatedPullRequests": lambda **page: connection(
                [number for number, pull in repository.pulls.items() if pull.merge_commit == sha],
                lambda number: show_pull(repository, number))(**page)}


def show_pull(repository: Repository, number: int) -> Json:
    pull = repository.pulls[number]
    return show_item(repository, number) | {
        "__typename": "PullRequest", "baseRefName": pull.base,
        "mergedAt": repository.issues[number]["pull_request"]["merged_at"],
        "mergeCommit": pull.merge_commit and show_commit(repository, pull.merge_commit),
        "files": connection(list(pull.patches), lambda path: {"path": path})}


def show_issue(repository: Repository, number: int) -> Json:
    closer, original = repository.closers.get(number), repository.originals.get(number)
    closing = {
        "__typename": "ClosedEvent",
        "closer": show_commit(repository, closer) if isinstance(closer, str)
        else closer and show_pull(repository, closer)}
    return show_item(repository, number) | {
        "__typename": "Issue", "duplicateOf": lambda: original and show_issue(repository, original),
        "timelineItems": connection([closing] * (repository.issues[number]["state"] == "closed"),
                                    dict),
        "closedByPullRequestsReferences": connection(
            [closer] if isinstance(closer, int) else [], lambda pull: show_pull(repository, pull))}


def show_repository(repository: Repository) -> Json:
    def pull_requests(states: list[str], orderBy: Json, **page: Any) -> Json:
        def state(issue: Json) -> str:
            return "MERGED" if issue["pull_request"]["merged_at"] else str(issue["state"]).upper()
        pulls = sorted((repository.issues[number] for number in list(repository.pulls)
                        if state(repository.issues[number]) in states),
                       key=lambda issue: (issue[orderBy["field"].lower()], issue["id"]),
                       reverse=orderBy["direction"] == "DESC")
        return connection(pulls, lambda issue: show_pull(repository, issue["number"]))(**page)
    return {"nameWithOwner": repository.name, "isPrivate": repository.private,
            "pullRequests": pull_requests}


class GraphApi:
    def __init__(self, forge: Forge) -> None:
        self.forge = forge

    def repository(self, owner: str, name: str) -> Json | None:
        found = self.forge.find(f"{owner}/{name}")
        return show_repository(found) if found else None

    def nodes(self, ids: list[str]) -> list[Json | None]:
        wanted = set(ids)
        found = {issue["node_id"]: (show_pull if number in repository.pulls else show_issue)(
                     repository, number)
                 for repository in self.forge.repositories
                 for number, issue in list(repository.issues.items()) if issue["node_id"] in wanted}
        return [found.get(node) for node in ids]

    def answer(self, request: Request) -> Answer:
        if not request.login:
            return refusal(401, "This endpoint requires you to be authenticated.")
        asked = request.json()
        try:
            query = Query(asked["query"], asked.get("variables", {}))
            return Answer(200, {"data": query.run({"repository": self.repository,
                                                   "nodes": self.nodes})})
        except (KeyError, TypeError, ValueError) as problem:
            return Answer(200, {"errors": [{"message": repr(problem)}]})
