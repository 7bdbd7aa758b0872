"""One failure followed through GitHub, Jenkins, a mailing list and Jira."""
import re
import signal
import threading

import pytest

from crashes import LINKING, LOOPS, MARKING, console, crash
from github_fixture import LONG_AGO, await_comment, bot_comments
from harness import PATIENCE, Bot, wait_for
from jenkins_stand_in import pull_request_revision
from mail_archives import DAY, Letter, mbox, quoted, section


def fenced(frames=MARKING, seed=0, version="21.0.3"):
    return f"```\n{crash(frames, seed, version)}```"


def test_one_crash_through_all_four_sources(bot, github, repository, jenkins, jira, pipermail):
    bug = jira.file("JDK-8300001", "G1 crashes while draining the mark queue",
                    f"{{noformat}}\n{crash(seed=1)}{{noformat}}", age=9 * DAY)
    bug.resolve("Fixed", "23").backport("JDK-8300002", "21.0.5")
    jira.file("JDK-8300003", "C2 crashes", crash(LOOPS), age=8 * DAY)
    letter = Letter("root", "SIGSEGV under load", f"Is this known?\n\n{crash(seed=2)}", age=5 * DAY)
    pipermail.letters = [letter, letter.reply("reply", quoted(letter.body) + "\n\nLooking.")]
    build = jenkins.job("Test_gc").build(console=console(crash(seed=3)), age=DAY)
    github.configure(bot, "post = true", jenkins.section('project = "acme/vm"') + jira.section() +
                     section(pipermail.url, "history_days = 30"))
    bot.run("sync")

    number = repository.open_issue("Our service went down", fenced(seed=4))
    bot.run("sync")
    [comment] = bot_comments(repository)
    assert bot_comments(repository, number) == [comment]
    assert f"[JDK-8300001]({jira.url}browse/JDK-8300001)" in comment
    assert "fixed in 21.0.5; this report is from 21.0.3" in comment
    assert f"[gc-dev thread]({pipermail.page_of(letter)})" in comment
    assert f"]({build.url})" in comment
    assert "JDK-8300002" not in comment and "JDK-8300003" not in comment


def test_serve_follows_all_sources_through_a_reload(bot, github, repository, jenkins, jira,
                                                    pipermail):
    """The reload, and then the stop, each come while a console is half read."""
    released = threading.Event()

    def slow_console():
        yield b"Started by timer\n"
        released.wait(PATIENCE)
        yield crash(seed=3).encode()

    job = jenkins.job("Test_gc")
    often = "poll_seconds = 1\n"
    github.configure(bot, "post = true\n recurrence_minutes = 0",
                     jenkins.section(often + 'project = "acme/vm"\n post = true') +
                     jira.section(often) + section(pipermail.url, often + "history_days = 3"))
    github.serve(bot)
    number = repository.open_issue("Our service went down", fenced(seed=4))
    wait_for(lambda: f"acme/vm#{number}" in bot.reports(), "the issue")
    build = job.build(console=slow_console)
    wait_for(lambda: jenkins.calls_to("consoleText"), "the console")
    bot.process.send_signal(signal.SIGHUP)
    wait_for(lambda: len(jenkins.calls_to("consoleText")) == 2, "the console again")
    released.set()
    assert build.url in await_comment(repository, number, "1 occurrence")
    wait_for(lambda: repository.page_of(number) in (build.description or ""), "the description")

    jira.file("JDK-8300001", "C2 crashes", crash(LOOPS), age=0)
    letter = Letter("root", "SIGSEGV under load", crash(LOOPS, 1), age=0)
    pipermail.letters = [letter]
    wait_for(lambda: {"JDK-8300001", letter.id} < set(bot.reports()), "the bug and the mail")
    comment = await_comment(repository, repository.open_issue("It crashed", fenced(LOOPS, 2)))
    assert "JDK-8300001" in comment and pipermail.page_of(letter) in comment

    released.clear()
    cut_short = job.build(console=slow_console)
    wait_for(lambda: jenkins.calls_to(f"{cut_short.path}consoleText"), "the last console")
    bot.stop()
    released.set()
    bot.run("sync")
    assert cut_short.url in await_comment(repository, number, "2 occurrences")


def test_standings_on_jira(bot, jira):
    jira.file("JDK-8300001", "Open", crash(LOOPS))
    fixed = jira.file("JDK-8300002", "Fixed", crash(MARKING)).resolve("Fixed", "23")
    fixed.backport("JDK-8300003", "21.0.5")
    jira.file("JDK-8300004", "Fixed on a branch", crash(LINKING)).resolve("Fixed", "repo-loom")
    bot.configure(jira.section())
    bot.run("sync")
    for frames, version, standing in [
            (LOOPS, "21.0.3", "(open"),
            (MARKING, "21.0.3", "(fixed in 21.0.5; this report is from 21.0.3)"),
            (MARKING, "22.0.1", "(fixed in 23; this report is from 22.0.1)"),
            (MARKING, "21.0.6", "(fixed in 21.0.5; this report is from 21.0.6, so possibly a regr"),
            (MARKING, "24.0.1", "(fixed in 23; this report is from 24.0.1, so possibly a regr"),
            (LINKING, "21.0.3", "(closed")]:
        comment = bot.run("triage", "-", stdin=f"It crashed\n{crash(frames, 9, version)}").stdout
        assert standing in comment
        assert ("regression" in comment) == ("regr" in standing)


def test_standings_on_github(bot, github, repository):
    repository.open_issue("Open", fenced(LOOPS), at=LONG_AGO)
    fixed = repository.open_issue("Fixed", fenced(MARKING), at=LONG_AGO)
    repository.close_issue(fixed, milestone={"title": "Release 21.0.5 (October)"})
    github.configure(bot, r"post = true milestone_pattern = '^Release ([0-9.]+)'")
    bot.run("sync")
    cases = {"(open": (LOOPS, 1, "21.0.3"),
             "(fixed in 21.0.5; this report is from 21.0.3)": (MARKING, 2, "21.0.3"),
             "(fixed in 21.0.5; this report is from 21.0.6, so possibly a regression":
                 (MARKING, 3, "21.0.6")}
    numbers = {standing: repository.open_issue("It crashed", fenced(*case))
               for standing, case in cases.items()}
    bot.run("sync")
    for standing, number in numbers.items():
        [comment] = bot_comments(repository, number)
        assert standing in comment


@pytest.mark.parametrize("publicly_known", [True, False], ids=["known", "unknown"])
def test_private_sources_leave_no_trace(bot, github, repository, jenkins, jira, publicly_known):
    """Two bots read the same public issues. One of them also reads private sources."""
    vault = github.create("acme/vault", private=True)
    vault.open_issue("Customer crash", fenced(seed=1), at=LONG_AGO, labels=["comp:secret"],
                     assignees=["insider"])
    jira.file("JDK-8300001", "Embargoed", crash(seed=2), age=DAY).resolve("Fixed", "21.0.2")
    job = jenkins.job("Customer_load")
    build = job.build(console=console(crash(seed=3), crash(LOOPS)), age=DAY)
    public = Letter("root", "Crash", crash(seed=4) if publicly_known else "Hello", age=DAY)
    (bot.folder / "public").write_bytes(mbox(public))
    (bot.folder / "private").write_bytes(mbox(public, public.reply("inside", crash(seed=5))))
    if publicly_known:
        repository.open_issue("Crash in marking", fenced(seed=6), at=LONG_AGO, labels=["comp:gc"])
    repository.open_issue("Crash in loops", fenced(LOOPS), at=LONG_AGO)

    (bot.folder / "other").mkdir()
    unaware = Bot(bot.folder / "other")
    options = "post = true\n recurrences_on_backlog = true"
    secrets = (jenkins.section('private = true\n project = "acme/vm"') +
               jira.section("private = true") +
               section(bot.folder / "private", "private = true", "staff"))
    github.configure(unaware, options, section(bot.folder / "public"), repos=["acme/vm"])
    github.configure(bot, options, section(bot.folder / "public") + secrets)
    bot.run("sync")
    unaware.run("sync")
    number = repository.open_issue("It crashed", f"Seen in {build.url}console\n{fenced(seed=7)}")
    repository.open_issue("The JVM crashed", f"A SIGSEGV, see {build.url}")
    job.build(console=console(crash(seed=8)))

    def comments_by(writer):
        writer.run("sync")
        written = sorted((comment["number"], comment["body"])
                         for comment in repository.comments.values())
        repository.comments.clear()
        return written

    expected = comments_by(unaware)
    assert comments_by(bot) == expected
    assert (number in dict(expected)) == publicly_known
    linked = bot.reports()[f"acme/vm#{number}"]["attachments"]
    assert linked and all(part["private"] for part in linked)


def test_private_and_public_do_not_meet_through_builds(bot, github, repository, jenkins):
    """A public build is not told of a private issue, nor a pull request of a private build."""
    vault = github.create("acme/vault", private=True)
    secret = vault.open_issue("Customer crash", fenced(MARKING), at=LONG_AGO)
    known = repository.open_issue("Crash in loops", fenced(LOOPS), at=LONG_AGO)
    pull = repository.merge("Tune loops", ["opto/loops.cpp"], "c2-dev")
    posting = 'project = "acme/vm"\n post = true\n comment_on_pull_requests = true\n'
    github.configure(bot, "post = true\n recurrences_on_backlog = true",
                     jenkins.section(posting + 'jobs = {"open"}', "open") +
                     jenkins.section(posting + 'jobs = {"closed"}\n private = true', "closed"))
    bot.run("sync")
    public = jenkins.job("open").build(console=console(crash(MARKING, 1)))
    private = jenkins.folder("closed").job(f"PR-{pull}").build(
        console=console(crash(MARKING, 2), crash(LOOPS, 2)),
        revision=pull_request_revision("a" * 40, "main", fork=False))
    bot.run("sync")

    assert "No issue is known" in public.description
    assert not re.search("vault|Customer|closed", public.description)
    assert vault.page_of(secret) in private.description
    assert repository.page_of(known) in private.description
    assert not bot_comments(repository)
    [comment] = bot_comments(vault, secret)
    assert public.url in comment and private.url in comment


def test_a_private_section_does_not_take_a_public_issues_links(bot, github, repository, jenkins):
    """Each private section stands first, and is on the same server as a public one."""
    github.create("acme/vault", private=True)
    known = repository.open_issue("Crash in marking", fenced(), at=LONG_AGO)
    build = jenkins.job("open").build(console=console(crash(seed=1)), age=DAY)
    jenkins.job("closed")
    github.configure(bot, "private = true", name="staff", repos=["acme/vault"], more="".join([
        github.section("post = true", ["acme/vm"]),
        jenkins.section('jobs = {"closed"}\n private = true', "closed"),
        jenkins.section('jobs = {"open"}', "open")]))
    bot.run("sync")
    file = github.serve_file("/user-attachments/files/1/hs_err.log", crash(seed=2).encode())
    numbers = [repository.open_issue("See the link", link) for link in (build.url, file)]
    bot.run("sync")
    for number in numbers:
        assert repository.page_of(known) in "".join(bot_comments(repository, number))
