"""The REST routes for issues, comments and labels."""
import shapes
from forge import Json
from rest_api import Answer, Call, Route, invalid, refusal

MAX_BODY_CHARACTERS = 65536
MAX_TITLE_CHARACTERS = 256


def ordered(call: Call, items: list[Json], direction: str) -> list[Json]:
    query = call.request.query
    key = query.get("sort", "created") + "_at"
    return sorted((item for item in items if item["updated_at"] >= query.get("since", "")),
                  key=lambda item: (item[key], item["id"]),
                  reverse=query.get("direction", direction) == "desc")


def issues_asked_for(call: Call) -> list[Json]:
    state, creator = call.request.query.get("state", "open"), call.request.query.get("creator")
    return ordered(call, [issue for issue in list(call.repository.issues.values())
                          if state in ("all", issue["state"])
                          and (call.repository.has_issues or "pull_request" in issue)
                          and creator in (None, (issue["user"] or {}).get("login"))], "desc")


def list_issues(call: Call) -> Answer:
    return call.page(issues_asked_for(call), call.repository.show_issue)


def list_comments(call: Call) -> Answer:
    return call.page(ordered(call, list(call.repository.comments.values()), "asc"),
                     call.repository.show_comment)


def list_issue_comments(call: Call, number: str) -> Answer:
    return call.page(call.repository.comments_on(int(number)), call.repository.show_comment)


def list_labels(call: Call) -> Answer:
    return call.page(sorted(call.repository.labels), shapes.full_label)


def get_issue(call: Call, number: str) -> Answer:
    return Answer(200, call.repository.show_issue(call.repository.issues[int(number)]))


def too_long(resource: str, name: str, text: str, limit: int) -> Answer | None:
    message = f"{name} is too long (maximum is {limit} characters)"
    return invalid(resource, name, message) if len(text) > limit else None


def create_issue(call: Call) -> Answer:
    repository, asked = call.repository, call.request.json()
    if not repository.has_issues:
        return refusal(410, "Issues has been disabled in this repository.")
    if problem := (too_long("Issue", "title", asked["title"], MAX_TITLE_CHARACTERS)
                   or too_long("Issue", "body", asked.get("body", ""), MAX_BODY_CHARACTERS)):
        return problem
    extras = {key: asked.get(key, []) if call.permission != "read" else []
              for key in ("labels", "assignees")}
    if strangers := set(extras["assignees"]) - repository.permissions.keys():
        return invalid("Issue", "assignees", f"{min(strangers)} cannot be assigned to this issue")
    number = repository.open_issue(asked["title"], asked.get("body"), str(call.request.login),
                                   **extras)
    return Answer(201, repository.show_issue(repository.issues[number]))


def edit_issue(call: Call, number: str) -> Answer:
    repository, asked = call.repository, call.request.json()
    if call.permission == "read" and (
            repository.issues[int(number)]["user"]["login"] != call.request.login):
        return refusal(403, "Must have admin rights to Repository.")
    originals = [issue["number"] for issue in repository.issues.values()
                 if issue["id"] == asked.get("duplicate_issue_id")]
    if asked.get("state") == "closed":
        repository.close_issue(int(number), asked.get("state_reason", "completed"),
                               original=next(iter(originals), None))
    elif asked.get("state") == "open":
        repository.reopen_issue(int(number))
    if texts := {key: asked[key] for key in ("title", "body") if key in asked}:
        repository.edit_issue(int(number), **texts)
    return get_issue(call, number)


def create_comment(call: Call, number: str) -> Answer:
    repository, body = call.repository, call.request.json()["body"]
    if repository.issues[int(number)]["locked"]:
        return refusal(403, "Unable to create comment because issue is locked.")
    if problem := too_long("IssueComment", "body", body, MAX_BODY_CHARACTERS):
        return problem
    comment_id = repository.comment(int(number), body, str(call.request.login))
    return Answer(201, repository.show_comment(repository.comments[comment_id]))


def edit_comment(call: Call, comment_id: str) -> Answer:
    repository = call.repository
    if int(comment_id) not in repository.comments:
        return refusal(404)
    repository.edit_comment(int(comment_id), call.request.json()["body"])
    return Answer(200, repository.show_comment(repository.comments[int(comment_id)]))


def add_labels(call: Call, number: str) -> Answer:
    issue = call.repository.issues[int(number)]
    names = {label["name"] for label in issue["labels"]} | set(call.request.json()["labels"])
    call.repository.edit_issue(int(number), "labeled", labels=sorted(names))
    return Answer(200, [shapes.full_label(name) for name in sorted(names)])


def add_assignees(call: Call, number: str) -> Answer:
    repository = call.repository
    issue = repository.issues[int(number)]
    logins = {person["login"] for person in issue["assignees"]}
    logins |= set(call.request.json()["assignees"]) & repository.permissions.keys()
    repository.edit_issue(int(number), "assigned", assignees=sorted(logins))
    return Answer(201, repository.show_issue(issue))


ROUTES: list[Route] = [
    ("GET", "/issues", list_issues),
    ("POST", "/issues", create_issue),
    ("GET", "/issues/comments", list_comments),
    ("PATCH", r"/issues/comments/(\d+)", edit_comment),
    ("GET", r"/issues/(\d+)", get_issue),
    ("PATCH", r"/issues/(\d+)", edit_issue),
    ("GET", r"/issues/(\d+)/comments", list_issue_comments),
    ("POST", r"/issues/(\d+)/comments", create_comment),
    ("POST", r"/issues/(\d+)/labels", add_labels),
    ("POST", r"/issues/(\d+)/assignees", add_assignees),
    ("GET", "/labels", list_labels),
]
