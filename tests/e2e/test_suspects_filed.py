"""From a real crashing commit, through GitHub Actions, to the filed issue."""
import re
import time

from git_repository import ledger_program, run_ledger
from github_fixture import Job
from runs_fixture import filed_issues


def push(real, commits, repository):
    """Copies commits to the stand-in, with their hashes, authors and patches."""
    for commit in commits:
        author, title, parents = real.git("show", "-s", "--format=%an%n%s%n%P.", commit).split("\n")
        patches = {name: real.git("show", "--format=", commit, "--", name)
                   for name in real.git("show", "--format=", "--name-only", commit).split()}
        hunks = {name: text[text.index("@@"):] for name, text in patches.items()}
        repository.commits.add(title, hunks, author, sha=commit, parents=parents[:-1].split())


def test_the_filed_issue_names_the_commit_and_its_author(bot, github, repository):
    real, good, culprit = ledger_program(bot.folder / "repository")
    github.configure(bot, 'workflows = {"*"}\npost = true\nfile_issues = true')
    push(real, [good], repository)
    github.actions.run(repository, [Job("linux")], at=time.time() - 600)
    bot.run("sync")

    commits = real.git("rev-list", "--reverse", f"{good}..HEAD").split()
    push(real, commits, repository)
    crash = run_ledger(real)
    for _ in range(2):
        github.actions.run(repository, [Job("linux", crash)], at=time.time() + 2)
        bot.run("sync")

    (issue,) = filed_issues(repository)
    (line,) = [line for line in issue["body"].split("\n") if "Suspect" in line]
    assert culprit[:7] in line
    assert re.search(r"Assignees.*`dev-7`.*rote the suspect change", issue["body"])
    assert "changed `last_amount`, the crash site, and is one of 20 changes" in line
    assert "@dev-7" not in issue["body"]
    assert not [other for other in commits[:-1] if other != culprit and other[:7] in issue["body"]]
