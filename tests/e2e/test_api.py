"""The HTTP API, and who may use it."""
import json
import re

import pytest

from crash_history import crash_history, issue, match_ids, new_report
from github_fixture import crash
from harness import Bot, call

API_TOKEN = "a-token-for-the-api"
QUESTION = {"title": "The VM died", "body": crash("Birch", 50)}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    bot = Bot(tmp_path_factory.mktemp("served"))
    bot.configure('hooks_listen = "127.0.0.1:0"\napi_token_env = "API_TOKEN"', API_TOKEN=API_TOKEN)
    bot.run("import", bot.write_history(crash_history() + [
        issue(20, "Walnut", private=True, components=["comp:hidden"], assignees=["hidden-dev"]),
        issue(21, "Yew", "acme/lib", components=["area-io"], assignees=["io-dev"])]))
    bot.serve()
    yield bot
    bot.close()


def test_triage_agrees_with_the_command_and_stores_nothing(served):
    report = new_report("Birch")
    title, body = report.split("\n", 1)
    status, answer = call(served.url, "/api/triage", {"title": title, "body": body})
    assert (status, answer.pop("project"), match_ids(answer)[0]) == (200, "acme/vm", "acme/vm#2")
    assert "**Same failure as** [#2]" in answer.pop("comment")
    assert [answer] == served.json_lines("triage", "--json", "-", stdin=report)
    _, plain = call(served.url, "/api/triage", report, {"Content-Type": "text/plain"})
    assert plain["matches"] == answer["matches"]
    assert len(served.reports()) == 14


def test_recommendation_has_the_shape_of_triagerx(served):
    question = {"issue_title": QUESTION["title"], "issue_description": QUESTION["body"]}
    status, answer = call(served.url, "/recommendation", question)
    assert (status, list(answer)) == (200, ["recommended_components", "recommended_developers"])
    assert sorted(answer["recommended_components"]) == ["comp:gc", "comp:jit"]
    assert answer["recommended_developers"][0] == "jit-dev"
    _, other = call(served.url, "/recommendation?project=acme/lib", question)
    assert other["recommended_components"] == ["area-io"]
    assert call(served.url, "/recommendation", {**question, "issue_description": None})[0] == 200


def test_private_evidence_is_for_triage_on_request_alone(served):
    body = crash("Walnut", 50)
    assert "acme/vm#20" not in match_ids(call(served.url, "/api/triage", {"body": body})[1])
    _, private = call(served.url, "/api/triage", {"body": body, "private": True})
    assert match_ids(private)[0] == "acme/vm#20"
    status, names = call(served.url, "/recommendation",
                         {"issue_description": body, "private": True})
    assert status == 200 and "hidden" not in json.dumps(names)


@pytest.mark.parametrize("path, body, status, cause", [
    ("/api/triage", "", 400, "must be a JSON object"),
    ("/api/triage", "[1]", 400, "must be a JSON object"),
    ("/api/triage", "[" * 5000, 400, "maximum parsing depth"),
    ("/api/triage", b'{"title": "\xff"}', 400, "must be a JSON object"),
    ("/api/triage", {"title": 7}, 400, '"title" must be a string'),
    ("/recommendation", QUESTION, 400, '"issue_title" or "issue_description" is needed'),
    ("/recommendation?project=acme/typo", {"issue_title": "x"}, 400, "acme/typo"),
    ("/api/triage", None, 405, "another method"),
    ("/absent", None, 404, "nothing at this address"),
], ids=lambda value: str(value)[:24])
def test_a_bad_request_is_told_why(served, path, body, status, cause):
    answer = call(served.url, path, body)
    assert answer[0] == status and cause in answer[1]["error"]


def test_a_body_over_the_limit_is_refused_however_it_is_sent(served):
    megabyte = b" " * (1 << 20)
    refusal = (413, {"error": "the body is over the limit of 8388608 bytes"})
    assert call(served.url, "/api/triage", megabyte * 8 + b" ") == refusal
    assert call(served.url, "/api/triage", iter([megabyte] * 9)) == refusal
    assert call(served.url, "/api/triage", b'{"title": "fits"}'.ljust(8 << 20))[0] == 200


def test_health_and_metrics(served):
    assert call(served.url, "/healthz") == (200, "ok\n")
    assert call(served.url, "/healthz", method="HEAD") == (200, "")
    status, text = call(served.url, "/metrics")
    assert status == 200 and "\ncrashmatch_reports 14\n" in text
    for line in text.splitlines():
        assert re.fullmatch(r"# HELP \w+ .+|# TYPE \w+ (gauge|counter)|\w+({.*})? \d+", line)


def test_hooks_listen_serves_nothing_else(served):
    hooks = re.search(r"taking webhooks at (\S+)/hooks/", served.log).group(1)
    token = {"Authorization": f"Bearer {API_TOKEN}"}
    assert call(hooks, "/healthz")[0] == 200
    assert call(hooks, "/hooks/absent", "{}") == (404, {"error": "no source takes webhooks here"})
    assert call(served.url, "/hooks/absent", "{}")[1] == {
        "error": "there is nothing at this address"}
    for path, body in [("/", None), ("/metrics", None), ("/api/triage", QUESTION),
                       ("/recommendation", QUESTION), ("/hooks/../api/triage", QUESTION)]:
        assert call(hooks, path, body, token)[0] == 404, path


@pytest.mark.parametrize("header", [
    {"Host": "bot.example"}, {"X-Forwarded-For": "192.0.2.1"}, {"Forwarded": "for=192.0.2.1"}])
def test_a_request_through_a_proxy_needs_the_token(served, header):
    assert call(served.url, "/metrics", headers=header)[0] == 401
    assert call(served.url, "/metrics",
                headers={**header, "Authorization": f"Bearer {API_TOKEN}"})[0] == 200


def test_off_loopback_the_token_is_required(bot):
    bot.configure('api_token_env = "API_TOKEN"', listen="0.0.0.0:0", API_TOKEN=API_TOKEN)
    url = bot.serve()
    for given, status in [("", 401), ("Bearer ", 401), (f"Bearer {API_TOKEN[:-1]}", 401),
                          (API_TOKEN, 401), (f"Bearer {API_TOKEN}", 200)]:
        assert call(url, "/api/triage", QUESTION, {"Authorization": given})[0] == status
    assert call(url, "/metrics")[0] == 401
    assert call(url, "/healthz")[0] == 200


def test_off_loopback_without_a_token_everyone_is_refused(bot):
    bot.configure("", listen="0.0.0.0:0")
    url = bot.serve()
    assert "will refuse everyone" in bot.log
    assert call(url, "/api/triage", QUESTION, {"Authorization": "Bearer "})[0] == 401
