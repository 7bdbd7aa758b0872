"""A Jenkins on loopback. Like the real one, it sends only the fields that `tree` asks for."""
import re
import time
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote

from loopback import NOT_FOUND, Loopback, Reply, basic

USER, TOKEN = "triage-account", "jenkins-stand-in-token"
FREESTYLE = "hudson.model.FreeStyleProject", "hudson.model.FreeStyleBuild"
PIPELINE = ("org.jenkinsci.plugins.workflow.job.WorkflowJob",
            "org.jenkinsci.plugins.workflow.job.WorkflowRun")
MATRIX = "hudson.matrix.MatrixProject", "hudson.matrix.MatrixBuild"
FOLDER = "com.cloudbees.hudson.plugins.folder.Folder"
MULTIBRANCH = "org.jenkinsci.plugins.workflow.multibranch.WorkflowMultiBranchProject"
TIME_LIMIT = "org.jenkinsci.plugins.workflow.steps.TimeoutStepExecution$ExceededTimeout"
PERSON = "jenkins.model.CauseOfInterruption$UserInterruption"


class JavaMap(dict):
    """`tree` applies to its values, and not to its keys."""


@dataclass
class Checkout:
    """With `merged`, the build made that commit locally from the one that it fetched."""
    commit: str
    branch: str = "main"
    merged: str = None


def parse_tree(tokens):
    """Returns {name: (subtree, slice)}, and uses up the tokens."""
    tree = {}
    while tokens and (name := tokens.pop(0)) != "]":
        if name == ",":
            continue
        inner = parse_tree(tokens) if tokens[:1] == ["["] and tokens.pop(0) else {}
        limits = tokens.pop(0)[1:-1].split(",") if tokens and tokens[0][0] == "{" else ["", ""]
        tree[name] = inner, slice(*(int(limit) if limit else None for limit in limits))
    return tree


def prune(value, tree, part=slice(None)):
    if isinstance(value, list):
        return [prune(item, tree) for item in value[part]]
    value = value.describe() if hasattr(value, "describe") else value
    if not isinstance(value, dict):
        return value
    if isinstance(value, JavaMap):
        return {key: prune(item, tree) for key, item in value.items()}
    return {key: prune(item, *tree.get(key, [{}]))
            for key, item in value.items() if key in tree or key == "_class"}


def api(value, call):
    return Reply(prune(value, parse_tree(re.findall(r"\w+|[][,]|\{.*?\}", call.query["tree"]))))


def case(name, status="FAILED", details=None, trace=None, stdout=None):
    class_name, _, method = name.rpartition(".")
    return {"className": class_name, "name": method, "status": status, "errorDetails": details,
            "errorStackTrace": trace, "stdout": stdout, "stderr": None}


def suite(cases, name="all", stdout=None):
    """A case with no output of its own gives its suite's."""
    return {"name": name, "stdout": stdout, "stderr": None,
            "cases": [each | {"stdout": each["stdout"] or stdout} for each in cases]}


def change(commit, *paths, message="Change", author="gc-dev"):
    return {"commitId": commit, "msg": message.partition("\n")[0], "comment": message + "\n",
            "affectedPaths": list(paths), "timestamp": int(time.time() - 7200) * 1000,
            "author": {"fullName": author}}


def pull_request_revision(commit, base, fork):
    origin = "jenkins.scm.api.SCMHeadOrigin$" + ("Fork" if fork else "Default")
    return {"pullHash": commit, "head": {"origin": {"_class": origin}, "target": {"name": base}}}


class Build:
    def __init__(self, job, number, path, kind, result="FAILURE", console="", machine="agent-1",
                 building=False, age=0, description=None, artifacts=None, cases=None,
                 checkouts=None, commits=(), parameters=None, suites=None, change_sets=None,
                 aborted_by=None, revision=None):
        self.job, self.number, self.path, self.kind = job, number, path, kind
        self.result, self.console, self.machine, self.building = result, console, machine, building
        self.description, self.artifacts = description, artifacts or {}
        self.suites = suites if cases is None else [suite(cases)]
        self.checkouts, self.parameters = checkouts or {}, parameters or {}
        self.change_sets = [[change(commit) for commit in commits]] if commits else change_sets
        self.aborted_by, self.revision = aborted_by, revision
        self.started = int((time.time() - age) * 1000)
        self.duration = 0 if building else 1000
        self.url = job.server.url + path
        self.runs = []
        job.server.pages[path] = self

    def finish(self, result):
        self.result, self.building = result, False
        self.duration = int(time.time() * 1000) - self.started

    def run(self, configuration, **options):
        path = f"{self.job.path}{configuration}/{self.number}/"
        self.runs.append(Build(self.job, self.number, path, "hudson.matrix.MatrixRun", **options))
        return self.runs[-1]

    def delete(self):
        self.job.builds.remove(self)
        del self.job.server.pages[self.path]

    def build_data(self, remote, checkout):
        checkout = Checkout(checkout) if isinstance(checkout, str) else checkout
        name = f"refs/remotes/origin/{checkout.branch}"
        marked, built = ({"SHA1": commit, "branch": [{"SHA1": commit, "name": name}]}
                         for commit in (checkout.commit, checkout.merged or checkout.commit))
        return {"_class": "hudson.plugins.git.util.BuildData", "remoteUrls": [remote],
                "lastBuiltRevision": built, "buildsByBranchName": JavaMap({name: {
                    "buildNumber": self.number, "marked": marked, "revision": built}})}

    def occasional_actions(self):
        if self.aborted_by:
            yield {"_class": "jenkins.model.InterruptedBuildAction",
                   "causes": [{"_class": self.aborted_by}]}
        if self.revision:
            yield {"_class": "jenkins.scm.api.SCMRevisionAction", "revision": self.revision}

    def describe(self):
        changes = [{"kind": "git", "items": items} for items in self.change_sets or []]
        parameters = [{"name": name, "value": value} for name, value in self.parameters.items()]
        facts = {
            "_class": self.kind, "number": self.number, "url": self.url, "result": self.result,
            "building": self.building, "timestamp": self.started, "duration": self.duration,
            "description": self.description,
            "artifacts": [{"relativePath": path, "fileName": path.rpartition("/")[2]}
                          for path in self.artifacts],
            "actions": [{}, {"_class": "hudson.model.ParametersAction", "parameters": parameters},
                        *(self.build_data(*each) for each in self.checkouts.items()),
                        *self.occasional_actions()]}
        if self.kind == PIPELINE[1]:
            return facts | {"changeSets": changes}
        runs = {"runs": self.runs} if self.kind == MATRIX[1] else {}
        return facts | runs | {"builtOn": self.machine,
                               "changeSet": changes[0] if changes else {"items": []}}

    def answer(self, rest, call):
        files = {f"artifact/{quote(path)}": content for path, content in self.artifacts.items()}
        if rest == "consoleText":
            return Reply(self.console() if callable(self.console) else self.console)
        if rest == "testReport/api/json" and self.suites is not None:
            return api({"_class": "hudson.tasks.junit.TestResult", "suites": self.suites}, call)
        if rest == "submitDescription" and call.method == "POST":
            self.description = dict(parse_qsl(call.body.decode()))["description"]
            return Reply(status=302, headers={"Location": self.url})
        return Reply(files[rest]) if rest in files else NOT_FOUND


class Item:
    def __init__(self, server, parent, name, kind):
        self.server, self.name, self.kind = server, name, kind
        self.path = f"{parent.path}job/{quote(name)}/" if parent else ""
        self.restricted = False
        server.pages[self.path] = self
        if parent:
            parent.items[name] = self

    def identity(self, kind):
        return {"_class": kind, "name": self.name, "url": self.server.url + self.path}

    def answer(self, rest, call):
        return NOT_FOUND


class Job(Item):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.builds = []
        self.last_number = 0

    def build(self, result="FAILURE", console="", **options):
        with self.server.lock:
            self.last_number += 1
            self.builds.insert(0, Build(self, self.last_number, f"{self.path}{self.last_number}/",
                                        self.kind[1], result, console, **options))
            return self.builds[0]

    def describe(self):
        stable = (build for build in self.builds
                  if build.result == "SUCCESS" and not build.building)
        return self.identity(self.kind[0]) | {
            "color": "red" if self.builds else "notbuilt", "builds": self.builds[:100],
            "allBuilds": self.builds, "lastBuild": next(iter(self.builds), None),
            "lastStableBuild": next(stable, None)}


class Folder(Item):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.items = {}

    def job(self, name, kind=FREESTYLE):
        return Job(self.server, self, name, kind)

    def folder(self, name, kind=FOLDER):
        return Folder(self.server, self, name, kind)

    def describe(self):
        return self.identity(self.kind) | {"jobs": list(self.items.values())}


class Jenkins(Loopback):
    """Anyone may read what is not `restricted`. With `crumb` set, a post needs that too."""

    def __init__(self):
        super().__init__("/ci")
        self.pages = {}
        self.top = Folder(self, None, "", "hudson.model.Hudson")
        self.job, self.folder = self.top.job, self.top.folder
        self.crumb = None

    def section(self, options="", name="nightly"):
        return (f'jenkins "{name}" {{\n url = "{self.url}"\n user = "{USER}"\n'
                f' token_env = "JENKINS_TOKEN"\n {options}\n}}\n')

    def may_post(self, call):
        sent = call.headers.get("jenkins-crumb"), call.headers.get("cookie")
        return not self.crumb or sent == (self.crumb, "JSESSIONID.1=session")

    def answer(self, call):
        signed_in = call.headers.get("authorization") == basic(USER, TOKEN)
        if "authorization" in call.headers and not signed_in:
            return Reply(status=401)
        if call.method == "POST" and not (signed_in and self.may_post(call)):
            return Reply(status=403)
        if call.path == "crumbIssuer/api/json" and self.crumb:
            return Reply({"crumb": self.crumb, "crumbRequestField": "Jenkins-Crumb"},
                         headers={"Set-Cookie": "JSESSIONID.1=session; Path=/; HttpOnly"})
        ends = [match.end() for match in re.finditer("^|/", call.path)]
        path = next(call.path[:end] for end in reversed(ends) if call.path[:end] in self.pages)
        page, rest = self.pages[path], call.path[len(path):]
        if getattr(page, "job", page) in self.hidden() and not signed_in:
            return NOT_FOUND
        return api(page, call) if rest == "api/json" else page.answer(rest, call)

    def hidden(self):
        return [job for job in self.top.items.values() if job.restricted]


def failed_builds(bot):
    """The stored ones, by id."""
    return {id: report for id, report in bot.reports().items()
            if report.get("kind") == "build" and report.get("result") != "passed"}
