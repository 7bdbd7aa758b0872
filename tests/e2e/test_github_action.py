"""The GitHub Action's scripts."""
import json
import os
import re
import shutil
import subprocess
import time

import pytest

from github_fixture import TOKEN, Job, bot_comments, crash, links, timestamp
from harness import PROGRAM, ROOT, assert_no_program_fault

ACTIONS_LOGIN = "github-actions[bot]"


@pytest.fixture
def run_action(bot, github, repository):
    """Runs the script for an issue's number, a run, or None for the schedule."""
    github.tokens[TOKEN] = ACTIONS_LOGIN

    def run(cause, post="true", status=0, options="write_interval_ms = 0"):
        name, payload = (
            ("schedule", {"schedule": "17 * * * *"}) if cause is None else
            ("issues", repository.payload("opened", repository.issues[cause]))
            if isinstance(cause, int) else ("workflow_run", github.actions.payload(cause)))
        event = bot.folder / "event.json"
        event.write_text(json.dumps(payload))
        result = subprocess.run(
            [ROOT / "contrib/action/run", PROGRAM, bot.folder / "state"], capture_output=True,
            text=True, cwd=bot.folder, timeout=120, env=bot.environment | {
                "GITHUB_API_URL": github.api, "GITHUB_REPOSITORY": repository.name,
                "GITHUB_TOKEN": TOKEN, "GITHUB_EVENT_NAME": name, "INPUT_POST": post,
                "GITHUB_EVENT_PATH": str(event), "INPUT_OPTIONS": options})
        assert_no_program_fault(result.stdout)
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout
    return run


def may_save(event):
    plan = subprocess.run([ROOT / "contrib/action/plan"], capture_output=True, text=True,
                          check=True, env=os.environ | {"GITHUB_EVENT_NAME": event})
    return "may-save=true" in plan.stdout.splitlines()


def test_the_workflow_has_events_that_may_save_the_cache():
    workflow = (ROOT / "contrib/action/workflow.yml").read_text()
    events = re.findall(r"(?m)^  (\w+):", workflow.partition("\npermissions")[0])
    assert {event: may_save(event) for event in events} == {
        "issues": False, "workflow_run": False, "schedule": True, "workflow_dispatch": True}


def test_runs_that_cannot_save_keep_one_comment_on_a_pull_request(bot, github, repository,
                                                                  run_action):
    options = 'write_interval_ms = 0\nworkflows = {"CI"}\ncomment_on_pull_requests = true'
    state, cache = bot.folder / "state", bot.folder / "cache"
    assert "the cache has no database" in run_action(None, options=options)
    shutil.copytree(state, cache)

    def run_from_the_cache(cause):
        shutil.rmtree(state)
        shutil.copytree(cache, state)
        run_action(cause, options=options)
        (comment,) = bot_comments(repository, number, ACTIONS_LOGIN)
        return comment
    number = repository.open_pull("A change", ["a.c"], "stranger", fork=True)
    run = github.actions.run(repository, [Job("linux", crash("Own", fenced=False))], pull=number)
    assert "find_own" in run_from_the_cache(run)
    repository.push(number)
    green = run_from_the_cache(github.actions.run(repository, [Job("linux")], pull=number))
    assert "find_own" not in green and run_from_the_cache(None) == green


def test_a_run_is_answered_with_no_cache_at_all(github, repository, run_action):
    number = repository.open_pull("A change", ["a.c"])
    run = github.actions.run(repository, [Job("linux", crash("Own", fenced=False))], pull=number,
                             at=time.time() - 900)
    run_action(run, options="comment_on_pull_requests = true")
    (comment,) = bot_comments(repository, number, ACTIONS_LOGIN)
    assert "find_own" in comment


def test_a_bundled_program_starts_with_no_build_and_no_packages(tmp_path):
    (tmp_path / "bin").mkdir()
    shutil.copy(PROGRAM, tmp_path / "bin")
    subprocess.run([ROOT / "contrib/action/bundle", tmp_path], check=True)
    loaded = subprocess.run([tmp_path / "crashmatch", "--version"], capture_output=True, text=True,
                            env=os.environ | {"LD_DEBUG": "libs"}, check=True).stderr
    assert f"calling init: {tmp_path}/libraries/libconfuse" in loaded
    subprocess.run([ROOT / "contrib/action/install", tmp_path], check=True, timeout=120)
    assert not (tmp_path / "share").exists()


def test_the_action_comments_once_even_if_its_cache_is_lost(bot, repository, run_action):
    repository.open_issue("An old repeat", crash("Known", 1), at="2024-04-01T00:00:00Z")
    number = repository.open_issue("Again", crash("Known", 2), at=timestamp(1_750_000_000))
    run_action(number)
    (comment,) = bot_comments(repository, number, ACTIONS_LOGIN)
    assert "Same failure as" in comment
    run_action(number, options="change_days = 0")
    shutil.rmtree(bot.folder / "state")
    run_action(number)
    assert len(bot_comments(repository, login=ACTIONS_LOGIN)) == 1


def test_the_action_prints_in_a_dry_run_with_workflow_commands_off(repository, run_action):
    number = repository.open_issue("Again", crash("Known", 1), at=timestamp(1_750_000_000))
    first, *lines, last = run_action(number, post="false").splitlines()
    assert links("\n".join(lines), repository, 1) and not repository.comments
    assert last == f"::{first.removeprefix('::stop-commands::')}::"
    run_action(number, post="yes", status=2)
