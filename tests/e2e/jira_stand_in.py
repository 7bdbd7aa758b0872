"""A Jira on loopback: Server's search, or with `cloud` only Cloud's."""
import itertools
import re
import time
from datetime import datetime, timedelta, timezone

from loopback import Loopback, Reply

LINK_TYPES = {
    "Backport": {"name": "Backport", "inward": "backport of", "outward": "backported by"},
    "Duplicate": {"name": "Duplicate", "inward": "is duplicated by", "outward": "duplicates"},
}
CLOUD_COMMENTS = 20


def stamp(seconds):
    moment = datetime.fromtimestamp(seconds, timezone(timedelta(hours=-8)))
    return moment.strftime("%Y-%m-%dT%H:%M:%S.000%z")


def named(*names):
    return [{"name": name} for name in names]


class Issue:
    def __init__(self, server, key, summary, description=None, age=3600, kind="Bug",
                 component="hotspot", **fields):
        self.server, self.key, self.id = server, key, str(next(server.ids))
        self.updated = int(time.time() - age)
        self.comments = []
        self.indexed, self.hidden = True, False
        self.fields = {
            "summary": summary, "description": description, "issuetype": {"name": kind},
            "reporter": {"name": "reporter"}, "assignee": None, "created": stamp(self.updated),
            "resolution": None, "resolutiondate": None, "components": named(component),
            "versions": [], "fixVersions": [], "labels": [], "issuelinks": [], "attachment": [],
            **fields}

    def touch(self):
        self.updated = int(time.time())

    def resolve(self, resolution, *versions):
        self.fields.update(resolution={"name": resolution}, resolutiondate=stamp(self.updated),
                           fixVersions=named(*versions))
        return self

    def link(self, kind, other):
        self.fields["issuelinks"].append({"type": LINK_TYPES[kind],
                                          "outwardIssue": {"key": other.key}})
        other.fields["issuelinks"].append({"type": LINK_TYPES[kind],
                                           "inwardIssue": {"key": self.key}})

    def backport(self, key, version, resolution="Fixed", **options):
        backport = self.server.file(key, self.fields["summary"], kind="Backport",
                                    fixVersions=named(version), **options)
        self.link("Backport", backport)
        return backport.resolve(resolution, version) if resolution else backport

    def comment(self, body, author="gc-dev", **fields):
        when = stamp(self.updated)
        self.comments.append({"id": str(next(self.server.ids)), "author": {"name": author},
                              "body": body, "created": when, "updated": when, **fields})
        return self.comments[-1]

    def attach(self, name, content):
        number = next(self.server.ids)
        path = (f"rest/api/2/attachment/content/{number}" if self.server.cloud
                else f"secure/attachment/{number}/{name}")
        self.server.files[path] = content
        self.fields["attachment"].append({"filename": name, "content": self.server.url + path,
                                          "created": stamp(self.updated)})

    def comment_page(self, start):
        end = start + CLOUD_COMMENTS if self.server.cloud else None
        return {"startAt": start, "total": len(self.comments), "comments": self.comments[start:end]}

    def describe(self, wanted):
        fields = self.fields | {"updated": stamp(self.updated), "comment": self.comment_page(0)}
        return {"id": self.id, "key": self.key,
                "fields": {name: fields[name] for name in wanted if name in fields}}


class Jira(Loopback):
    """Understands `FIELD = VALUE`, `updated >= MILLISECONDS`, `key in (...)`, `id in (...)` and
    `level is not EMPTY`, joined by AND. With `token` set, only its bearer sees any issue. With
    `gateway` set, that token is good only under that path."""

    def __init__(self, cloud=False):
        super().__init__()
        self.cloud = cloud
        self.ids = itertools.count(10000)
        self.issues = []
        self.files = {}
        self.page_limit = 50
        self.token, self.gateway = None, ""
        self.names_failed_logins = True
        self.after_search = lambda: None

    def section(self, options="", jql="project = JDK AND component = hotspot"):
        return f'jira "jbs" {{\n url = "{self.url}"\n jql = "{jql}"\n {options}\n}}\n'

    def file(self, *arguments, **options):
        self.issues.append(Issue(self, *arguments, **options))
        return self.issues[-1]

    @staticmethod
    def fits(issue, clause):
        name, value = re.fullmatch(r"(project =|component =|updated >=|key in|id in|level is not)"
                                   r' "?([^\s"]+)"?', clause).groups()
        return {"project =": lambda: issue.key.startswith(value + "-"),
                "component =": lambda: {"name": value} in issue.fields["components"],
                "updated >=": lambda: issue.updated * 1000 >= int(value),
                "level is not": lambda: "security" in issue.fields,
                "key in": lambda: issue.key in value.split(","),
                "id in": lambda: issue.id in value.split(",")}[name]()

    def search(self, query, visible):
        condition, *order = re.sub("[()]", "", query["jql"]).split(" ORDER BY ")
        try:
            found = [issue for issue in visible if issue.indexed
                     and all(self.fits(issue, clause) for clause in condition.split(" AND "))]
        except AttributeError:
            return Reply({"errorMessages": ["Error in the JQL Query"], "errors": {}}, 400)
        found.sort(key=lambda issue: (issue.updated, issue.key),
                   reverse=order != ["updated ASC, key ASC"])
        start = int(query.get("nextPageToken" if self.cloud else "startAt", 0))
        end = start + min(int(query["maxResults"]), self.page_limit)
        wanted = query["fields"].split(",")
        page = {"issues": [issue.describe(wanted) for issue in found[start:end]]}
        self.after_search()
        if self.cloud:
            return Reply(page | ({"nextPageToken": str(end)} if end < len(found) else {}))
        return Reply(page | {"startAt": start, "total": len(found)})

    def file_reply(self, path, query):
        if self.cloud and query.get("redirect") != "false":
            return Reply(status=303, headers={"Location": f"http://media.localhost:1/{path}"})
        return Reply(self.files[path])

    def serve_api(self, path, query, signed_in):
        visible = [issue for issue in self.issues
                   if not issue.hidden and (signed_in or not self.token)]
        if path == ("rest/api/2/search/jql" if self.cloud else "rest/api/2/search"):
            return self.search(query, visible)
        if path == "rest/api/2/search":
            return Reply({"errorMessages": ["This search was removed."]}, 410)
        if path == "rest/api/2/myself":
            return Reply({"displayName": "Triage"}) if signed_in else Reply({}, 401)
        for issue in self.issues:
            if path == f"rest/api/2/issue/{issue.id}" and issue not in visible:
                return Reply({}, 404 if self.cloud else 401)
            if path == f"rest/api/2/issue/{issue.id}":
                return Reply(issue.describe([]))
            if path == f"rest/api/2/issue/{issue.key}/comment":
                return Reply(issue.comment_page(int(query["startAt"])))
        return self.file_reply(path, query) if path in self.files else Reply({}, 404)

    def answer(self, call):
        """A bad token is not refused: its request is served as a stranger's."""
        offered = call.headers.get("authorization")
        signed_in = bool(offered) and call.path.startswith(self.gateway) and (
            not self.token or offered == f"Bearer {self.token}")
        reply = self.serve_api(call.path.removeprefix(self.gateway), call.query, signed_in)
        if offered and not signed_in and self.names_failed_logins:
            reply.headers["X-Seraph-LoginReason"] = "AUTHENTICATED_FAILED"
        return reply
