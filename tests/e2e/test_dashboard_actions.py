"""Decisions through the dashboard's API, and who may make them."""
import base64
from urllib.parse import urlencode

import pytest

from crash_history import issue
from harness import Bot, call, wait_for

TOKEN = "open-sesame"


class Client:
    def __init__(self, bot):
        self.bot = bot

    def get(self, page, **query):
        return call(self.bot.url, f"/api/{page}?{urlencode(query)}")[1]

    def post(self, headers=None, **fields):
        return call(self.bot.url, "/api/act", urlencode(fields), headers)

    def act(self, action, **fields):
        status, outcome = self.post(action=action, **fields)
        assert status == 200, outcome
        return outcome

    def undo(self, outcome):
        self.act("undo", report=outcome["report"], key=outcome["key"])

    def failure(self, number):
        return self.get("report", id=f"acme/vm#{number}")["failures"][0]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    bot = Bot(tmp_path_factory.mktemp("actions"))
    bot.configure('api_token_env = "TOKEN"', TOKEN=TOKEN)
    bot.run("import", bot.write_history([
        issue(1, "Alder"), issue(2, "Alder"), issue(3, "Birch"), issue(4, "Cedar", kind="build"),
        issue(5, "Notes", body="The cedar tests are unwell.")]))
    bot.serve()
    yield Client(bot)
    bot.close()


@pytest.fixture(autouse=True)
def nothing_is_left_decided(client):
    yield
    assert client.get("history")["decisions"] == []


def test_a_link_is_rejected_and_confirmed(client):
    client.act("different", report="acme/vm#2", target="#1")
    assert client.get("report", id="acme/vm#2")["verdict"] == "new"
    confirmed = client.act("same", report="acme/vm#2", target="acme/vm#1")
    assert client.get("report", id="acme/vm#2")["people"]["duplicate_of"]["id"] == "acme/vm#1"
    client.undo(confirmed)
    assert client.get("report", id="acme/vm#2")["people"]["duplicate_of"] is None


def test_failures_are_merged_and_split(client):
    alder, birch = client.failure(1)["id"], client.failure(3)["id"]
    address = f"{client.bot.url}/failure?id={alder}&days=7"
    merged = client.act("merge", failure=birch, target=address)
    assert [client.get("failure", id=each)["total"] for each in (alder, birch)] == [3, 3]
    client.undo(merged)
    split = client.act("split", failure=alder, report="acme/vm#2")
    assert len({client.failure(number)["id"] for number in (1, 2, 3)}) == 3
    client.undo(split)
    assert [client.failure(number)["id"] for number in (1, 2, 3)] == [alder, alder, birch]


def test_a_tie_and_a_mute_are_signed_and_outlast_a_restart(client):
    def listed(**query):
        return cedar in [failure["id"] for failure in client.get("failures", **query)["failures"]]
    cedar = client.failure(4)["id"]
    tied = client.act("tie", failure=cedar, target="5")
    signed = {"Authorization": "Basic " + base64.b64encode(f"triager:{TOKEN}".encode()).decode(),
              "X-Forwarded-For": "192.0.2.1"}
    _, muted = client.post(signed, action="mute", failure=cedar)
    client.bot.stop()
    client.bot.serve()
    page = client.get("failure", id=cedar)
    assert (page["state"], page["issue"]["id"]) == ("known", "acme/vm#5")
    assert [(each["action"], each["by"], bool(each["time"])) for each in page["decisions"]] == [
        ("mute", "triager", True), ("tie", "a local user", True)]
    assert not listed() and listed(trend="muted")
    client.undo(tied)
    client.undo(muted)
    wait_for(lambda: listed(state="new"), "the failure to be listed again")


@pytest.mark.parametrize("headers, status", [
    ({"Origin": "https://elsewhere.example"}, 403), ({"Origin": "null"}, 403),
    ({"Origin": "http://127.0.0.1:1"}, 403), ({"Sec-Fetch-Site": "same-site"}, 403),
    ({"Referer": "https://elsewhere.example/page"}, 403),
    ({"Origin": "https://elsewhere.example", "Authorization": f"Bearer {TOKEN}"}, 403),
    ({"Host": "elsewhere.example", "Origin": "http://elsewhere.example"}, 401),
    ({"X-Forwarded-For": "192.0.2.1"}, 401)])
def test_a_stranger_or_another_origin_changes_nothing(client, headers, status):
    assert client.post(headers, action="mute", report="acme/vm#1")[0] == status


@pytest.mark.parametrize("fields, words", [
    ({}, '"action" must be'), ({"action": "mute"}, "is needed"),
    ({"action": "mute", "failure": "absent"}, "not a stored failure"),
    ({"action": "mute", "report": "5"}, "shows no failure"),
    ({"action": "tie", "report": "3", "target": "4"}, "not an issue"),
    ({"action": "same", "report": "3", "target": "99"}, "not a stored report"),
    ({"action": "merge", "report": "1", "target": "2"}, "already one"),
    ({"action": "undo", "report": "acme/vm#1", "key": "mute"}, "no such decision")])
def test_a_wrong_action_is_explained(client, fields, words):
    status, answer = client.post(**fields)
    assert status == 400 and words in answer["error"]
