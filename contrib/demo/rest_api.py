"""What all of GitHub's REST routes share: finding the repository, redirects and pages."""
import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import shapes
from forge import Forge, Json, Repository

DOCUMENTATION = "https://docs.github.com/rest"


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]  # by lower-case name
    body: bytes
    login: str | None = None
    status: int = 0  # of the answer

    def json(self) -> Any:
        return json.loads(self.body)


@dataclass
class Answer:
    status: int
    body: Any = None  # bytes are sent as they are, and anything else as JSON
    headers: dict[str, str] = field(default_factory=dict)


def refusal(status: int, message: str = "Not Found", **headers: str) -> Answer:
    return Answer(status, {"message": message, "documentation_url": DOCUMENTATION},
                  {name.replace("_", "-"): value for name, value in headers.items()})


def invalid(resource: str, name: str, message: str) -> Answer:
    answer = refusal(422, "Validation Failed")
    answer.body["errors"] = [{"resource": resource, "code": "custom", "field": name,
                              "message": message}]
    return answer


@dataclass
class Call:
    """A request to one repository."""
    api: "RestApi"
    request: Request
    repository: Repository

    @property
    def permission(self) -> str:
        """The caller's. A token's account may write unless the repository says otherwise."""
        login = self.request.login
        return self.repository.permissions.get(login, "write") if login else "read"

    def page(self, items: Sequence[Any], show: Callable[[Any], Json], under: str = "") -> Answer:
        """With `under`, the list stands under that key of an object."""
        query = self.request.query
        size = min(int(query.get("per_page", 30)), self.api.max_page_size)
        number = int(query.get("page", 1))
        if number > self.api.max_pages:
            return refusal(422, "Pagination is limited for this resource")
        shown = [show(item) for item in items[(number - 1) * size:number * size]]
        answer = Answer(200, {"total_count": len(items), under: shown} if under else shown)
        last = min(math.ceil(len(items) / size), self.api.max_pages)
        pages = ({"prev": number - 1, "first": 1} if number > 1 else {}) | (
            {"next": number + 1, "last": last} if number < last else {})
        path = re.sub("/repos/[^/]+/[^/]+", f"/repositories/{self.repository.id}",
                      self.request.path)
        if pages:
            answer.headers["Link"] = ", ".join(
                f'<{self.api.forge.web}{path}?{urlencode(query | {"page": page})}>; rel="{name}"'
                for name, page in pages.items())
        return answer


# A method, a pattern for what follows /repos/OWNER/REPO, and what is called with its groups.
Route = tuple[str, str, Callable[..., Answer]]


class RestApi:
    def __init__(self, forge: Forge, routes: Iterable[Route]) -> None:
        self.forge = forge
        self.routes = list(routes)
        self.max_page_size = 100
        self.max_pages = 300

    def answer(self, request: Request) -> Answer:
        path = request.path.removeprefix("/api/v3")
        if request.login is None and (request.method != "GET" or path == "/user"):
            return refusal(401, "Requires authentication")
        if path == "/user" and request.login:
            if request.login.endswith("[bot]"):
                return refusal(403, "Resource not accessible by integration")
            return Answer(200, shapes.profile(request.login))
        match = re.fullmatch(r"/(?:repos/([^/]+/[^/]+)|repositories/(\d+))(.*)", path)
        repository = match and self.forge.find(match[1] or match[2])
        if not match or not repository or (repository.private and request.login is None):
            return refusal(404)
        if match[1] and match[1].lower() != repository.name.lower():
            return self.redirect(request, repository, match[3])
        return self.within(request, repository, match[3])

    def within(self, request: Request, repository: Repository, path: str) -> Answer:
        if issue := re.fullmatch(r"/issues/(\d+)(.*)", path):
            number = int(issue[1])
            if destination := repository.departed.get(number):
                return self.redirect(request, destination[0], f"/issues/{destination[1]}{issue[2]}")
            if number in repository.departed:
                return refusal(410, "This issue was deleted")
            if number not in repository.issues:
                return refusal(404)
            if not repository.has_issues and number not in repository.pulls:
                return refusal(410, "Issues are disabled for this repo")
        for method, pattern, handler in self.routes:
            if method == request.method and (match := re.fullmatch(pattern, path)):
                return handler(Call(self, request, repository), *match.groups())
        return refusal(404)

    def redirect(self, request: Request, repository: Repository, path: str) -> Answer:
        query = f"?{urlencode(request.query)}" if request.query else ""
        return refusal(301 if request.method == "GET" else 307, "Moved Permanently",
                       Location=f"{self.forge.api}/repositories/{repository.id}{path}{query}")
