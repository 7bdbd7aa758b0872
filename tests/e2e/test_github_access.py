"""Tokens, GitHub Apps, `check`, and options that make no sense."""
import base64
import json
import subprocess
import time

import pytest

from github_fixture import (BOT_LOGIN, MARKER, TOKEN, Answer, await_comment, bot_comments, crash,
                            refusal, timestamp)

APP_LOGIN = "crash-triage[bot]"


def test_check_says_what_it_can_read(bot, github, repository):
    github.create("acme/internal", private=True)
    github.configure(bot)
    assert "acme/vm, acme/internal (private) as triage-account" in bot.run("check").stdout
    assert not bot.database.exists() or not bot.reports()


@pytest.mark.parametrize("command", ["check", "sync"])
def test_a_wrong_token_or_repository_is_named(bot, github, repository, command):
    github.configure(bot, repos=["acme/typo", "acme/vm"])
    result = bot.run(command, status=1)
    assert "repository acme/typo does not exist" in result.stdout + result.stderr
    assert command == "check" or "acme/vm#1" in bot.reports()

    bot.environment["HUB_TOKEN"] = "a-revoked-token"
    result = bot.run(command, status=1)
    assert "token was rejected" in result.stdout + result.stderr
    assert "a-revoked-token" not in result.stdout + result.stderr


def test_a_wrong_repository_does_not_hold_up_the_others(bot, github, repository):
    github.configure(bot, "post = true\npoll_seconds = 1", repos=["acme/typo", "acme/vm"])
    bot.serve()
    bot.wait_for_log("backfill done")
    await_comment(repository, repository.open_issue("Again", crash("Known", 1)))


@pytest.mark.parametrize("options, token, message", [
    ('repos = {"https://github.com/acme/vm"}', True, "OWNER/REPO"),
    ("repos = {}", True, "repos must name a repository"),
    ('api = "example"', True, "api must be an address"),
    ('milestone_pattern = "("', True, "milestone_pattern"),
    ("change_days = -1", True, "change_days"),
    ("app_id = 7", False, "both app_id and app_key_file"),
    ("app_id = 7\napp_key_env = HUB_TOKEN", False, "not an unencrypted RSA private key"),
    ("post = true", False, "needs a token"),
])
def test_bad_options_are_named(bot, github, repository, options, token, message):
    github.configure(bot, options, token=token)
    result = bot.run("check", status=1)
    assert message in result.stdout + result.stderr


def test_an_account_without_write_access_needs_to_be_told_who_has_it(bot, github, repository):
    repository.permissions[BOT_LOGIN] = "triage"
    repository.comment(1, "/crashmatch quiet", "maintainer")
    github.configure(bot)
    assert "commands will be ignored on acme/vm" in bot.run("check").stdout
    assert "name that person in `writers`" in bot.run("sync").stderr
    assert not bot.reports()["acme/vm#1"].get("quiet")

    github.configure(bot, 'writers = {"Maintainer"}')
    assert "ignored" not in bot.run("check").stdout
    bot.run("sync")
    assert bot.reports()["acme/vm#1"]["quiet"]


def test_an_installation_token_learns_its_login(bot, github, repository):
    github.tokens[TOKEN] = APP_LOGIN
    github.configure(bot, "post = true")
    bot.run("sync")
    number = repository.open_issue("Again", crash("Known", 1))
    assert f'login = "{APP_LOGIN}"' in bot.run("sync").stderr
    second = repository.open_issue("And again", crash("Known", 2))
    github.lose_reply("POST .*/comments$")
    github.serve(bot, backfills=0)
    bot.wait_for_log("will try again")
    bot.stop()
    bot.skip_pauses()
    bot.run("sync")
    assert [len(bot_comments(repository, n, APP_LOGIN)) for n in (number, second)] == [1, 1]


def decode(part):
    return base64.urlsafe_b64decode(part + "=" * (-len(part) % 4))


class App:
    """The routes that an App calls as itself. OpenSSL checks each signature."""

    def __init__(self, github, key, folder):
        self.github, self.key, self.folder = github, key, folder
        self.lifetime = 3600
        self.installations = {"acme": 11, "partner": 22}
        self.issued = []
        github.fault(r"/app$|/installation$|/access_tokens$", self.answer, times=-1)

    def is_authentic(self, request):
        signed, _, signature = request.headers["authorization"].split()[1].rpartition(".")
        header, claims = (json.loads(decode(part)) for part in signed.split("."))
        (self.folder / "signature").write_bytes(decode(signature))
        verified = subprocess.run(
            ["openssl", "dgst", "-sha256", "-prverify", self.key, "-signature", "signature"],
            cwd=self.folder, input=signed.encode(), capture_output=True).returncode == 0
        return (verified and header["alg"] == "RS256" and claims["iss"] == "7"
                and claims["iat"] < time.time() < claims["exp"] <= time.time() + 600)

    def answer(self, request):
        parts = request.path.split("/")
        if not self.is_authentic(request):
            return refusal(401, "A JSON web token could not be decoded")
        if parts[-1] == "app":
            return Answer(200, {"slug": "crash-triage"})
        if parts[-1] == "installation":
            installation = self.installations.get(parts[-3])
            return Answer(200, {"id": installation}) if installation else refusal(404)
        token = f"ghs_{parts[-2]}_{len(self.issued)}"
        self.issued.append(token)
        self.github.tokens[token] = APP_LOGIN
        return Answer(201, {"token": token, "expires_at": timestamp(time.time() + self.lifetime)})


def make_key(path):
    subprocess.run(["openssl", "genrsa", "-traditional", "-out", path, "2048"], check=True,
                   capture_output=True)
    return path


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    return make_key(tmp_path_factory.mktemp("app") / "key.pem")


@pytest.fixture
def app(bot, github, repository, key):
    github.create("partner/library", private=True)
    github.configure(bot, f'post = true\napp_id = 7\napp_key_file = "{key}"', token=False)
    return App(github, key, bot.folder)


def test_an_app_has_a_token_for_each_owner_and_replaces_a_revoked_one(bot, github, repository, app):
    github.serve(bot, backfills=2)
    assert app.issued == ["ghs_11_0", "ghs_22_1"]
    assert {request.headers["authorization"] for request in github.seen("/library/issues")} \
        == {"Bearer ghs_22_1"}

    del github.tokens["ghs_11_0"]
    number = repository.open_issue("Again", crash("Known", 1))
    assert await_comment(repository, number, login=APP_LOGIN).startswith(MARKER)
    assert app.issued[2:] == ["ghs_11_2"] and "ghs_" not in bot.log


def test_an_app_renews_a_token_before_it_expires(bot, github, app):
    app.lifetime = 120
    assert APP_LOGIN in bot.run("check").stdout
    assert len(app.issued) > 2 and all(request.status != 401 for request in github.requests)


def test_a_wrong_key_or_a_missing_installation_is_named(bot, app):
    del app.installations["partner"]
    result = bot.run("check", status=1)
    assert "not installed on partner/library" in result.stdout + result.stderr
    app.key = make_key(bot.folder / "another.pem")
    result = bot.run("check", status=1)
    assert "app_id or app_key was rejected" in result.stdout + result.stderr
