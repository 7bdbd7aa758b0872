"""The manual's first steps run as written, its configurations load, and its links lead on."""
import re
import shlex
import subprocess

import pytest

from crashes import MARKING, console, crash
from github_fixture import LONG_AGO, TOKEN, Job
from harness import ROOT
from jenkins_stand_in import TOKEN as JENKINS_TOKEN

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(text, language):
    return [body for tag, body in re.findall(r"^```(\w*)\n(.*?)^```", text, re.M | re.S)
            if tag == language]


def follow(bot, heading, replacements):
    """Saves the section's configuration, runs its commands, and returns what each printed."""
    sections = (ROOT / "docs/getting-started.md").read_text().split("\n## ")
    [text] = [section for section in sections if section.startswith(heading)]
    for written, meant in replacements.items():
        text = text.replace(written, meant)
    for configuration in blocks(text, ""):
        bot.config.write_text(configuration)
    commands = [shlex.split(line, comments=True)
                for block in blocks(text, "sh") for line in block.splitlines()]
    return {words[1]: bot.run(*words[1:]).stdout for words in commands}


@pytest.fixture
def at_github(bot, github, repository):
    repository.open_issue("The marker crashes", crash(seed=1), at=LONG_AGO)
    bot.environment.update(GITHUB_TOKEN=TOKEN, GITHUB_API_URL=github.api)
    return {'repos = {"acme/vm"}': f'repos = {{"acme/vm"}} api = "{github.api}"'}


def test_one_crash_log(bot, at_github):
    def git(*words):
        subprocess.run(["git", "-c", "user.name=dev", "-c", "user.email=dev@example.org", *words],
                       cwd=bot.folder, check=True, capture_output=True)
    git("init")
    git("commit", "--allow-empty", "-m", "Start")
    git("tag", "v1.4")
    (bot.folder / "mark.cpp").write_text(f"void {MARKING[0]} {{\n}}\n")
    git("add", "mark.cpp")
    git("commit", "-m", "Drain the queue sooner")
    (bot.folder / "crash.log").write_text(crash(seed=2))
    printed = follow(bot, "You have one crash log", {"~/src/vm": "."})
    assert "drain_local_queue" in printed["extract"] and "queue sooner" in printed["suspects"]
    assert "The marker crashes" in printed["triage"]


def test_a_project_on_actions(bot, github, repository, at_github):
    github.actions.run(repository, [Job("linux", crash(seed=2))])
    assert "Known (1)" in follow(bot, "Your project builds on", at_github)["digest"]


def test_a_team_on_jenkins(bot, jenkins, at_github):
    jenkins.job("Test_gc").build(console=console(crash(seed=3)), age=3600)
    bot.environment["JENKINS_TOKEN"] = JENKINS_TOKEN
    printed = follow(bot, "Your team builds on",
                     {"https://ci.example.org": jenkins.url, **at_github})
    assert "Known (1)" in printed["digest"]


def test_every_configuration_loads(bot):
    configurations = [block for page in PAGES for block in blocks(page.read_text(), "")
                      if re.search(r'^(github|jenkins|jira|mailing-list) "', block, re.M)]
    assert len(configurations) >= 8
    for text in configurations:
        bot.config.write_text(text)
        bot.environment.update(dict.fromkeys(re.findall(r'_env = "(\w+)"', text), "x" * 32))
        bot.run("check", "--offline")


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", page.read_text(), re.M)}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
