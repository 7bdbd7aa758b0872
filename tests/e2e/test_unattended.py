"""What a bot that runs for years meets: a full disk, stalls, reloads, backups and a second bot."""
import resource
import signal
import sqlite3
import ssl
import subprocess
import threading
from contextlib import closing

import pytest

from github_fixture import LONG_AGO, Answer, await_comment, bot_comments, crash, links, settle
from harness import call, wait_for


@pytest.fixture
def running(bot, github, repository):
    github.configure(bot, "post = true\npoll_seconds = 1")
    github.serve(bot)
    return bot


def query(path, statement):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(statement).fetchone()[0]


def limit_file_size(bot, size):
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_a_full_disk_is_named_and_the_bot_recovers(running, github, repository):
    address, github.webhook_url = github.webhook_url, None
    limit_file_size(running, 8192)  # Room for the log, and none for the database.
    number = repository.open_issue("Again", crash("Known", 1))
    github.webhook_url = address
    assert github.send("issues", repository.payload("opened", repository.issues[number])) == 503
    running.wait_for_log(r"hub: .*crashmatch\.db: .*disk")
    assert not bot_comments(repository)

    limit_file_size(running, resource.RLIM_INFINITY)
    assert links(await_comment(repository, number), repository, 1)
    assert query(running.database, "PRAGMA integrity_check") == "ok"


def test_a_disk_that_fills_during_a_post_repeats_nothing(running, github, repository):
    def fill_disk(request):
        limit_file_size(running, 8192)
        return github.answer_normally(request)
    github.fault("POST .*/comments$", fill_disk)
    number = repository.open_issue("Again", crash("Known", 1))
    running.wait_for_log(r"hub: .*crashmatch\.db: .*disk")
    limit_file_size(running, resource.RLIM_INFINITY)
    wait_for(lambda: not query(running.database, "SELECT count(*) FROM outbox"), "the outbox")
    assert len(bot_comments(repository, number)) == 1


def test_the_index_misses_nothing_that_is_stored_after_a_failed_commit(bot, github, repository):
    thread = repository.open_issue("A long thread", "The trace follows.", at=LONG_AGO)
    for each in range(40):
        repository.comment(thread, f"Me too, {each}.", at=LONG_AGO)
    github.configure(bot, "post = true")
    github.serve(bot)
    settle(github, repository)
    bot.sql("CREATE TRIGGER full BEFORE INSERT ON failures BEGIN"
            " SELECT raise(ABORT, 'the disk is full'); END")
    repository.comment(thread, crash("Pasted"))
    bot.wait_for_log("the disk is full")
    original = repository.open_issue("It crashed", crash("Fresh"), at=LONG_AGO)
    wait_for(lambda: f"acme/vm#{original}" in bot.reports(), "the issue")
    bot.sql("DROP TRIGGER full")
    repeat = repository.open_issue("Again", crash("Fresh", 1))
    settle(github, repository)
    assert links(str(bot_comments(repository, repeat)), repository, original)


def test_a_stalled_connection_is_given_up_and_holds_up_no_webhook(bot, github, repository):
    github.configure(bot, "post = true\npoll_seconds = 1", more="timeout_seconds = 1")
    github.serve(bot)
    stalled, released = threading.Event(), threading.Event()

    def stall(request):
        stalled.set()
        released.wait()
    github.fault("GET .*/issues$", stall, times=-1)
    try:
        wait_for(stalled.is_set, "a poll")
        await_comment(repository, repository.open_issue("Again", crash("Known", 1)))
        bot.wait_for_log("cannot reach .*/issues.*; it will be tried again")
    finally:
        github.faults.clear()
        released.set()
    bot.wait_for_log("polling works again")


def test_a_report_that_cannot_be_read_is_set_aside(bot, github, repository):
    github.configure(bot, "post = true")
    bot.run("sync")
    broken = repository.open_issue("Broken", crash("Known", 1), created_at="yesterday")
    sound = repository.open_issue("Sound", crash("Known", 2))
    github.fault("GET .*/issues$", Answer(200, [
        repository.show_issue(repository.issues[number]) for number in (sound, broken)]))
    assert f"acme/vm#{broken} is set aside" in bot.run("sync").stderr
    assert bot_comments(repository) == bot_comments(repository, sound) != []


def test_a_second_bot_is_refused_and_a_backup_is_not(running, github, repository):
    number = repository.open_issue("Again", crash("Known", 1))
    running.wait_for_log("commented on")
    for command in "serve", "sync":
        assert "another crashmatch is running" in running.run(command, status=1).stderr
    running.run("backup", "copy.db")
    later = repository.open_issue("After the backup", crash("Known", 2))
    await_comment(repository, later)
    running.stop()

    assert query(running.folder / "copy.db", "SELECT max(id) FROM reports") == f"acme/vm#{number}"
    running.run("--db", "copy.db", "sync")
    assert [len(bot_comments(repository, each)) for each in (number, later)] == [1, 1]


def test_a_reload_takes_a_good_configuration_and_keeps_out_a_bad_one(bot, github, repository):
    other = github.create("acme/compiler")
    repeat = other.open_issue("An old repeat", crash("Known", 1), at="2024-04-01T00:00:00Z")
    github.configure(bot, "post = true", repos=["acme/vm"])
    github.serve(bot)
    github.configure(bot, "post = false\npsot = true")
    bot.process.send_signal(signal.SIGHUP)
    bot.wait_for_log(r"old configuration stays in force: .*crashmatch\.conf:\d+: .*psot")
    await_comment(repository, repository.open_issue("Again", crash("Known", 2)))

    github.configure(bot, "post = true")
    bot.process.send_signal(signal.SIGHUP)
    bot.wait_for_log("backfill done for acme/compiler")
    await_comment(other, other.open_issue("Here too", crash("Known", 3)))
    assert not bot_comments(other, repeat)


def test_a_reload_on_a_full_disk_is_finished_once_there_is_room(bot, github, repository):
    github.configure(bot)
    github.serve(bot)
    github.configure(bot, "post = true")
    limit_file_size(bot, 8192)
    bot.process.send_signal(signal.SIGHUP)
    bot.wait_for_log("the sources wait")
    assert call(bot.url, "/healthz")[0] == 503
    limit_file_size(bot, resource.RLIM_INFINITY)
    bot.wait_for_log("the configuration is reloaded")
    await_comment(repository, repository.open_issue("Again", crash("Known", 1)))
    wait_for(lambda: call(bot.url, "/healthz")[0] == 200, "health")


def test_posts_over_the_cap_wait_and_are_checked_again(bot, github, repository):
    github.configure(bot, "post = true\nmax_posts_per_hour = 1")
    bot.run("sync")
    numbers = [repository.open_issue("Again", crash("Known", seed)) for seed in (1, 2, 3)]
    assert "cap of 1" in bot.run("sync").stderr
    assert [len(bot_comments(repository, number)) for number in numbers] == [1, 0, 0]
    repository.close_issue(numbers[1])
    github.configure(bot, "post = true\nmax_posts_per_hour = 5")
    bot.run("sync")
    assert [len(bot_comments(repository, number)) for number in numbers] == [1, 0, 1]


def test_once_a_person_has_triaged_an_issue_its_advice_stands(running, github, repository):
    repository.open_issue("Another failure", crash("Other"), at=LONG_AGO)
    number = repository.open_issue("Again", crash("Known", 1))
    before = await_comment(repository, number)
    repository.edit_issue(number, "labeled", labels=["comp:gc"])
    repository.edit_issue(number, body=crash("Other", 1))
    settle(github, repository)
    assert await_comment(repository, number) == before


def test_https_needs_a_trusted_certificate(bot, jira):
    certificate, key = bot.folder / "certificate.pem", bot.folder / "key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=jira",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    jira.socket = context.wrap_socket(jira.socket, server_side=True)
    jira.url = jira.url.replace("http:", "https:")
    jira.file("JDK-8300001", "Crash")
    bot.configure(jira.section())
    assert "self-signed certificate" in bot.run("check", status=1).stderr and not jira.calls

    bot.environment["SSL_CERT_FILE"] = str(certificate)
    bot.run("sync")
    assert list(bot.reports()) == ["JDK-8300001"]
