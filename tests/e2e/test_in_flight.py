"""Things that happen while a post is on its way, or faster than the bot can post."""
import sqlite3
import threading
import time
from contextlib import closing, contextmanager

from github_fixture import LONG_AGO, await_comment, bot_comments, crash, links, refusal
from harness import PATIENCE, wait_for


def count(bot, rows, *values):
    with closing(sqlite3.connect(bot.database, timeout=30)) as database:
        return database.execute(f"SELECT count(*) FROM {rows}", values).fetchone()[0]


def await_triage(bot, id):
    wait_for(lambda: count(bot, "replies WHERE report = ? AND advice NOT NULL AND NOT pending", id),
             f"the triage of {id}")


@contextmanager
def posting(github, repository, acted):
    """Opens an issue, and holds the answer to its comment, before or after the server acts."""
    arrived, release = threading.Event(), threading.Event()

    def hold(request):
        answer = github.answer_normally(request) if acted else None
        arrived.set()
        release.wait(PATIENCE)
        return answer or github.answer_normally(request)

    github.fault(f"POST .*/issues/{repository.last_number + 1}/comments", hold)
    number = repository.open_issue("It crashed", crash("Known", 1))
    assert arrived.wait(PATIENCE)
    try:
        yield number
    finally:
        release.set()


def test_what_changes_during_a_post_loses_no_comment(bot, github, repository):
    library = github.create("acme/lib")
    other = repository.open_issue("Another crash", crash("Other"), at=LONG_AGO)
    github.configure(bot, "post = true")
    github.serve(bot, backfills=2)

    with posting(github, repository, acted=False) as deleted:
        repository.delete_issue(deleted)
        following = repository.open_issue("It crashed here too", crash("Known", 2))
        await_triage(bot, f"acme/vm#{following}")
    await_comment(repository, following)

    for acted in False, True:
        with posting(github, repository, acted) as number:
            moved = repository.transfer_issue(number, library)
            await_triage(bot, f"acme/lib#{moved}")
        await_comment(library, moved)

    with posting(github, repository, acted=True) as edited:
        repository.edit_issue(edited, body=crash("Other", 1))
        wait_for(lambda: count(bot, "outbox WHERE revision AND subject = ?", f"acme/vm#{edited}"),
                 "the new advice")
    await_comment(repository, edited, f"({repository.page_of(other)})")
    wait_for(lambda: not count(bot, "outbox"), "the outbox")
    assert len(bot_comments(library)) == 2


def test_a_long_thread_is_read_once_for_a_run_of_comments(bot, github, repository):
    """Each time that a thread is read, the fact of its edited first comment is replaced. It is
    read at most twice a second."""
    number = repository.open_issue("It crashed", "The trace follows.", at=LONG_AGO)
    first, *_ = [repository.comment(number, f"Me too, {each}.", at=LONG_AGO) for each in range(40)]
    github.configure(bot, "post = true")
    github.serve(bot)
    started = time.monotonic()
    for edit in range(60):
        repository.edit_comment(first, crash(f"Draft{edit}"))
    repository.edit_comment(first, crash("Known", 1))
    repository.comment(number, "/crashmatch", "maintainer")
    assert links(await_comment(repository, number, "#1"), repository, 1)
    readings = count(bot, "facts WHERE slot LIKE ?", f"%{first}")
    assert readings <= 3 + 2 * (time.monotonic() - started)


def test_a_refused_label_is_tried_again(bot, github, repository):
    github.configure(bot, "post = true label_above = 0.01", """project "acme/vm" {
        owner { match = {"Known*"} components = {"comp:vm"} } }""")
    repository.labels.add("comp:vm")
    github.fault("POST .*/labels", refusal(422, "Validation Failed"))
    bot.run("sync")
    number = repository.open_issue("It crashed", crash("Known", 1))
    bot.run("sync", status=1)
    bot.run("sync")
    assert [label["name"] for label in repository.issues[number]["labels"]] == ["comp:vm"]


def test_sync_says_that_it_does_not_handle_an_event(bot, github, repository):
    github.configure(bot)
    (bot.folder / "event.json").write_text('{"action": "created"}')
    assert "star" in bot.run("sync", "--event", "star", "--payload", "event.json").stderr
