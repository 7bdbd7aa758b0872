"""The REST routes for a repository itself: its files, people, pull requests and commits."""
import base64

import shapes
from commits import Commit
from forge import Json, Repository
from issue_routes import issues_asked_for
from rest_api import Answer, Call, Route, refusal

MAX_ENCODED_BYTES = 1024 * 1024
MAX_COMPARED_COMMITS = 250
MAX_COMMIT_FILES = 300


def get_repository(call: Call) -> Answer:
    rights = {"admin": call.permission == "admin", "pull": True,
              "push": call.permission in ("write", "admin")}
    return Answer(200, call.repository.describe() | {"network_count": 0, "subscribers_count": 0}
                  | ({"permissions": rights} if call.request.login else {}))


def get_contents(call: Call, path: str) -> Answer:
    if path not in call.repository.contents:
        return refusal(404)
    content = call.repository.contents[path].encode()
    if ".raw" in call.request.headers.get("accept", ""):
        return Answer(200, content, {"Content-Type": "application/vnd.github.raw"})
    url, fits = f"{call.repository.url}/contents/{path}", len(content) <= MAX_ENCODED_BYTES
    return Answer(200, shapes.links(url, "download git html") | {
        "type": "file", "name": path.rpartition("/")[2], "path": path, "size": len(content),
        "sha": shapes.sha_of(content), "_links": dict.fromkeys(["git", "html", "self"], url),
        "encoding": "base64" if fits else "none",
        "content": base64.encodebytes(content).decode() if fits else ""})


def get_permission(call: Call, login: str) -> Answer:
    if not call.request.login:
        return refusal(401, "Requires authentication")
    if call.permission not in ("write", "admin"):
        return refusal(403, "Must have push access to view collaborator permission.")
    role = call.repository.permissions.get(login, "none" if call.repository.private else "read")
    return Answer(200, {"permission": "read" if role == "triage" else role, "role_name": role,
                        "user": shapes.user(login) | {"role_name": role}})


def list_pulls(call: Call) -> Answer:
    repository, head = call.repository, call.request.query.get("head")
    owner = repository.name.split("/")[0]
    numbers = [issue["number"] for issue in issues_asked_for(call)
               if (pull := repository.pulls.get(issue["number"]))
               and head in (None, f"{pull.fork or owner}:{pull.branch}")]
    return call.page(numbers, repository.show_pull)


def show_file(repository: Repository, name: str, patch: str) -> Json:
    added, removed = patch.count("\n+"), patch.count("\n-")
    return {f"{kind}_url": f"{repository.url}/{kind}/{name}" for kind in
            ("blob", "contents", "raw")} | ({"patch": patch} if patch else {}) | {
        "filename": name, "status": "modified", "sha": shapes.sha_of(name, patch),
        "additions": added, "deletions": removed, "changes": added + removed}


def list_files(call: Call, number: str) -> Answer:
    if int(number) not in call.repository.pulls:
        return refusal(404)
    return call.page(list(call.repository.pulls[int(number)].patches.items()),
                     lambda file: show_file(call.repository, *file))


def show_commit(repository: Repository, commit: Commit) -> Json:
    def pointer(sha: str) -> Json:
        return {"sha": sha, "url": f"{repository.url}/commits/{sha}"}
    url = pointer(commit.sha)["url"]
    person = {"name": commit.author, "email": f"{commit.author}@example.invalid", "date": commit.at}
    return shapes.links(url, "comments") | {
        "sha": commit.sha, "node_id": f"C_{commit.sha}",
        "html_url": f"{repository.forge.web}/{repository.name}/commit/{commit.sha}",
        "author": shapes.user(commit.author), "committer": shapes.user(commit.author),
        "parents": [pointer(parent) for parent in commit.parents],
        "commit": {"url": url, "author": person, "committer": person, "comment_count": 0,
                   "message": commit.message, "tree": pointer(shapes.sha_of(commit.sha))}}


def get_commit(call: Call, name: str) -> Answer:
    if not (commit := call.repository.commits.find(name)):
        return refusal(422, f"No commit found for SHA: {name}")
    files = list(commit.patches.items())[:MAX_COMMIT_FILES]
    return Answer(200, show_commit(call.repository, commit) | {
        "files": [show_file(call.repository, *file) for file in files]})


def list_pulls_of_commit(call: Call, sha: str) -> Answer:
    return call.page([number for number, pull in call.repository.pulls.items()
                      if sha in (pull.merge_commit, pull.head)], call.repository.show_pull)


def compare(call: Call, base_name: str, head_name: str) -> Answer:
    """Unless it is paged, a long comparison has only its newest commits."""
    repository, commits = call.repository, call.repository.commits
    base, head = commits.find(base_name), commits.find(head_name)
    if not base or not head:
        return refusal(404)
    ahead, behind = commits.between(base, head), commits.between(head, base)
    if {"page", "per_page"} & call.request.query.keys():
        answer = call.page(ahead, lambda commit: show_commit(repository, commit))
    else:
        answer = Answer(200, [show_commit(repository, commit)
                              for commit in ahead[-MAX_COMPARED_COMMITS:]])
    url = f"{repository.url}/compare/{base_name}...{head_name}"
    answer.body = shapes.links(url, "diff html patch permalink") | {
        "status": ["identical", "ahead", "behind", "diverged"][bool(ahead) + 2 * bool(behind)],
        "ahead_by": len(ahead), "behind_by": len(behind), "total_commits": len(ahead),
        "base_commit": show_commit(repository, base), "commits": answer.body,
        "merge_base_commit": show_commit(repository, base)}
    return answer


ROUTES: list[Route] = [
    ("GET", "", get_repository),
    ("GET", "/contents/(.+)", get_contents),
    ("GET", "/collaborators/([^/]+)/permission", get_permission),
    ("GET", "/pulls", list_pulls),
    ("GET", r"/pulls/(\d+)/files", list_files),
    ("GET", "/commits/([^/]+)", get_commit),
    ("GET", "/commits/([^/]+)/pulls", list_pulls_of_commit),
    ("GET", r"/compare/(.+)\.\.\.(.+)", compare),
]
