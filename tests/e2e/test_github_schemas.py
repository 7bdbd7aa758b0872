"""The stand-in answers, and the plugin asks, as GitHub's own descriptions say."""
import json
import re
import time
from urllib.parse import urlencode

import pytest

from github_fixture import LONG_AGO, TOKEN, Answer, Job, Request, crash, timestamp
from github_schemas import check_exchange, check_queries, needs_schemas
from harness import call, wait_for

pytestmark = needs_schemas


def ask(github, method, path, body=None):
    path, _, query = path.partition("?")
    request = Request(method, f"/api/v3/repos/acme/vm{path}",
                      dict(pair.split("=") for pair in query.split("&") if pair),
                      {"user-agent": "test", "authorization": f"Bearer {TOKEN}"},
                      json.dumps(body).encode() if body is not None else b"")
    return request, github.respond(request)


@pytest.fixture
def lively(github, repository):
    """Something of every kind."""
    repository.contents["CODEOWNERS"] = "* @maintainer\n"
    repository.edit_issue(1, labels=["comp:vm"], assignees=["maintainer"],
                          milestone={"title": "1.0"})
    repository.comment(1, "/crashmatch quiet", "maintainer")
    github.actions.run(repository, [Job("linux")], at=time.time() - 60)
    fix = repository.merge("Fix it", {"a.c": "@@ -1 +1 @@ int main()\n-a\n+b"}, "maintainer",
                           at=timestamp(time.time() - 50))
    repository.close_issue(repository.open_issue("Fixed"), by=fix)
    repository.close_issue(repository.open_issue("Repeat"), "duplicate", original=1)
    commit = repository.commits.add("Mend it", ["b.c"], "maintainer")
    repository.close_issue(repository.open_issue("Mended"), by=commit)
    failed = [Job("linux", crash("Known", fenced=False), artifacts={"junit": {"a.xml": "<a/>"}})]
    github.actions.run(repository, failed)
    for fork in True, False:
        github.actions.run(repository, failed, pull=repository.open_pull("Try", ["b.c"], fork=fork))
    return repository


def test_every_route_of_the_stand_in_answers_as_described(github, lively):
    run = list(github.actions.runs.values())[-1]
    sha = lively.pulls[2].merge_commit
    exchanges = [ask(github, "GET", path) for path in [
        "", "/issues?state=all", "/issues/1", "/issues/99", "/issues/comments", "/labels",
        "/issues/1/comments", "/pulls?state=all", "/pulls/2/files", "/contents/CODEOWNERS",
        "/collaborators/maintainer/permission", f"/commits/{sha}", f"/commits/{sha}/pulls",
        f"/compare/{lively.commits.by_sha[sha].parents[0]}...{sha}", "/actions/runs",
        f"/actions/runs/{run.id}", f"/actions/runs/{run.id}/jobs",
        f"/actions/runs/{run.id}/artifacts", f"/actions/jobs/{run.jobs[0].id}/logs",
        f"/check-runs/{run.jobs[0].id}/annotations",
        f"/actions/artifacts/{run.artifacts[0].id}/zip"]]
    exchanges += [ask(github, *write) for write in [
        ("POST", "/issues", {"title": "New", "labels": ["comp:vm"]}),
        ("POST", "/issues", {"title": "New", "assignees": ["stranger"]}),
        ("PATCH", "/issues/1", {"state": "closed", "state_reason": "not_planned"}),
        ("POST", "/issues/1/comments", {"body": "Text"}),
        ("PATCH", f"/issues/comments/{min(lively.comments)}", {"body": "Text"}),
        ("POST", "/issues/1/labels", {"labels": ["bug"]}),
        ("POST", "/issues/1/assignees", {"assignees": ["maintainer"]}),
        ("POST", f"/actions/runs/{run.id}/rerun-failed-jobs", {})]]
    for exchange in exchanges:
        check_exchange(*exchange)
    for method, pattern, _ in github.rest.routes:
        assert any(request.method == method and answer.status < 400
                   and re.fullmatch(f".*/acme/vm{pattern}", request.path)
                   for request, answer in exchanges), f"{method} {pattern} was not tried"


def test_the_check_refuses_what_github_would_not_send(github, lively):
    request, answer = ask(github, "GET", "/issues/1")
    issue = json.loads(answer.body)
    for wrong in issue | {"duplicate_of": 1}, issue | {"number": "1"}, {"number": 1}:
        with pytest.raises(Exception, match="Failed validating"):
            check_exchange(request, Answer(200, json.dumps(wrong)))


def test_the_plugin_asks_only_what_is_described(bot, github, lively):
    github.configure(bot, 'workflows = {"*"}')
    bot.run("sync")
    operations = {check_exchange(*exchange) for exchange in github.exchanges
                  if exchange[0].path.startswith("/api/v3/") and exchange[1].status != 404}
    assert not {"actions/list-workflow-runs-for-repo", "actions/download-artifact",
                "repos/compare-commits-with-basehead", "repos/get-commit"} - operations
    queries = [exchange for exchange in github.exchanges if exchange[0].path == "/api/graphql"]
    assert len({request.json()["query"] for request, _ in queries}) == 2
    check_queries(queries)


def test_the_plugin_writes_only_what_is_described(bot, github, repository):
    repeat = repository.open_issue("Repeat", crash("Known", 1), at=LONG_AGO)
    github.configure(bot, 'workflows = {"*"}\npost = true\nfile_issues = true\nrerun_flaky = true')
    github.serve(bot)
    for job in [Job("linux", crash("Fresh", fenced=False))] * 2 + [Job("linux", lost=True)]:
        github.actions.run(repository, [job], sha=repository.commits.add("A change"))
    closing = {"action": "close", "report": f"acme/vm#{repeat}", "target": "acme/vm#1"}
    assert call(bot.url, "/api/act", urlencode(closing))[0] == 200

    wait_for(lambda: github.seen("POST .*/issues$") and github.seen("/rerun-failed-jobs")
             and github.seen("PATCH"), "the writes")
    bot.stop()
    assert repository.originals == {repeat: 1}
    assert repository.issues[repeat]["state_reason"] == "duplicate"
    assert {"issues/create", "issues/update", "actions/re-run-workflow-failed-jobs"} <= {
        check_exchange(*exchange) for exchange in github.exchanges
        if exchange[0].path.startswith("/api/v3/") and exchange[1].status != 404}
