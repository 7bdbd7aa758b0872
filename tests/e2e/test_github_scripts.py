"""The GitHub Action's script, and the demo that contrib/quickstart runs."""
import json
import shutil
import subprocess
import sys

import pytest

from github_fixture import TOKEN, bot_comments, crash, links, timestamp
from harness import PROGRAM, ROOT, assert_no_program_fault

ACTIONS_LOGIN = "github-actions[bot]"


@pytest.fixture
def run_action(bot, github, repository):
    github.tokens[TOKEN] = ACTIONS_LOGIN

    def run(number, post="true", status=0, options="write_interval_ms = 0"):
        event = bot.folder / "event.json"
        event.write_text(json.dumps(repository.payload("opened", repository.issues[number])))
        result = subprocess.run(
            [ROOT / "contrib/action/run", PROGRAM, bot.folder / "state"], capture_output=True,
            text=True, cwd=bot.folder, timeout=120, env=bot.environment | {
                "GITHUB_API_URL": github.api, "GITHUB_REPOSITORY": repository.name,
                "GITHUB_TOKEN": TOKEN, "GITHUB_EVENT_NAME": "issues", "INPUT_POST": post,
                "GITHUB_EVENT_PATH": str(event), "INPUT_OPTIONS": options})
        assert_no_program_fault(result.stdout)
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout
    return run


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


def test_the_demo_shows_a_duplicate_a_component_and_an_assignee():
    result = subprocess.run([sys.executable, "-B", ROOT / "contrib/demo/demo.py", PROGRAM],
                            stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    for expected in "Same failure as", "`comp:jit`", "`jit-dev`", "quickstart --dashboard":
        assert expected in result.stdout
