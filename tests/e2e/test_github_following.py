"""Deletions, transfers, renames and privacy, by webhook and by polling."""
import pytest

from github_fixture import (LONG_AGO, Answer, await_comment, bot_comments, crash, links, refusal,
                            settle)
from harness import wait_for


@pytest.fixture(params=["webhook", "poll"])
def follow(request, bot, github):
    """Starts the bot, and returns a function that lets it catch up and gives what is stored."""
    def start(options="", **section):
        github.configure(bot, f"post = true\naudit_seconds = 0\n{options}", **section)
        if request.param == "poll":
            bot.run("sync")
        else:
            github.serve(bot, backfills=len(section.get("repos", github.forge.repositories)))
        return catch_up

    def catch_up():
        if request.param == "poll":
            bot.run("sync")
        else:
            settle(github, github.forge.repositories[0])
        return bot.reports()
    return start


def stored_bytes(bot):
    """The write-ahead log comes first, since a running bot moves its pages to the database."""
    paths = [bot.folder / f"crashmatch.db{ending}" for ending in ("-wal", "", ".index")]
    return b"".join(path.read_bytes() for path in paths if path.exists())


def test_deleted_text_leaves_the_store(bot, repository, follow):
    issue = repository.open_issue("Regretted title", "Regretted body " + crash("Gone"), at=LONG_AGO)
    repository.comment(issue, "Regretted reply", at=LONG_AGO)
    comment = repository.comment(1, "Regretted remark", at=LONG_AGO)
    repository.comment(1, "A remark that stays", at=LONG_AGO)
    catch_up = follow()
    assert b"Regretted" in stored_bytes(bot)
    repository.delete_issue(issue)
    repository.delete_comment(comment)
    reports = catch_up()
    assert f"acme/vm#{issue}" not in reports
    assert [piece["body"] for piece in reports["acme/vm#1"]["comments"]] == ["A remark that stays"]

    again = repository.open_issue("The same", crash("Gone", 1))
    catch_up()
    assert not bot_comments(repository, again)
    bot.close()
    assert b"Regretted" not in stored_bytes(bot)


def test_a_transferred_issue_takes_its_history_and_its_comment_along(github, repository, follow):
    destination = github.create("acme/compiler")
    catch_up = follow()
    number = repository.open_issue("Again", crash("Known", 1))
    catch_up()
    await_comment(repository, number)
    moved = repository.transfer_issue(number, destination)
    reports = catch_up()
    assert f"acme/vm#{number}" not in reports
    assert reports[f"acme/compiler#{moved}"]["url"] == destination.page_of(moved)
    assert repository.page_of(number) not in await_comment(destination, moved)


def test_advice_from_private_evidence_does_not_follow_an_issue_into_public(bot, github, repository):
    vault = github.create("acme/vault", private=True)
    vault.labels.add("comp:embargo")
    github.configure(bot, "post = true audit_seconds = 0", """project "acme/vault" {
        owner { match = {"Known*"} components = {"comp:embargo"} } }""")
    bot.run("sync")
    number = vault.open_issue("Again", crash("Known", 1))
    github.fault("POST .*/vault/.*/comments", refusal(422, "Validation Failed"), times=-1)
    bot.run("sync", status=1)
    assert "comp:embargo" in str(bot.sql("SELECT advice FROM replies"))
    moved = vault.transfer_issue(number, repository)
    bot.run("sync")
    assert links(await_comment(repository, moved), repository, 1)
    assert not [request for request in github.seen("(POST|PATCH) .*/acme/vm/")
                if "embargo" in str(request.body)]


def test_an_issue_transferred_out_of_sight_is_dropped(github, repository, follow):
    vault = github.create("acme/security", private=True)
    catch_up = follow(repos=["acme/vm"])
    repository.transfer_issue(1, vault)
    assert not any("known table" in report["title"] for report in catch_up().values())


def test_a_renamed_repository_keeps_its_history(repository, follow):
    catch_up = follow()
    repository.rename("acme/machine")
    number = repository.open_issue("Again", crash("Known", 1))
    reports = catch_up()
    assert {report["project"] for report in reports.values()} == {"acme/machine"}
    assert "[#1]" in await_comment(repository, number)


def test_a_rename_is_followed_when_the_configuration_knew_first(bot, github, repository):
    github.configure(bot)
    bot.run("sync")
    repository.rename("acme/machine")
    github.configure(bot, repos=["ACME/Machine"])
    bot.run("sync")
    assert bot.reports().keys() == {"acme/machine#1"}


def test_losing_access_deletes_nothing(bot, github, repository):
    github.configure(bot, "audit_seconds = 0")
    bot.run("sync")

    def hide_everything(request):
        answer = github.answer_normally(request)
        if request.query["sort"] == "created":
            answer.body = []
            github.fault("GET", refusal(404), times=-1)
        return answer
    github.fault("GET .*/issues$", hide_everything, times=2)
    assert "acme/vm" in bot.run("sync", status=1).stderr
    assert github.seen("/issues/1$") and "acme/vm#1" in bot.reports()


@pytest.mark.parametrize("loss", ["issues switched off", "no access to issues", "hidden issues"])
def test_an_answer_that_could_mean_lost_access_deletes_nothing(bot, github, repository, loss):
    repository.merge("A change", ["a.c"], "jit-dev", at=LONG_AGO)
    github.configure(bot, "audit_seconds = 0")
    bot.run("sync")
    if loss == "issues switched off":
        repository.has_issues = False
    else:
        github.fault("GET .*/issues/1$", refusal(404), times=-1)
        github.fault("GET .*/issues$", Answer(200, [repository.show_issue(repository.issues[2])]),
                     times=-1 if loss == "hidden issues" else 2)
        github.fault("GET .*/issues$", refusal(403, "Resource not accessible"), times=-1)
    bot.run("sync", status=None)
    assert github.seen("/issues/1$") and "acme/vm#1" in bot.reports()


def test_late_webhooks_undo_nothing(bot, github, repository):
    doomed = repository.open_issue("Regretted", at=LONG_AGO)
    comment = repository.comment(1, "Regretted remark", at=LONG_AGO)
    stale = [("issues", repository.payload("opened", dict(repository.issues[number])))
             for number in (1, doomed)]
    stale.append(("issue_comment", repository.payload(
        "created", dict(repository.issues[1]),
        comment=repository.show_comment(repository.comments[comment]))))
    github.configure(bot, "post = true")
    github.serve(bot)
    repository.edit_issue(1, title="A better title")
    repository.delete_issue(doomed)
    repository.delete_comment(comment)
    github.outgoing.join()
    assert [github.send(*webhook) for webhook in stale] == [202] * 3
    settle(github, repository)
    reports = bot.reports()
    assert reports["acme/vm#1"]["title"] == "A better title"
    assert "Regretted" not in str(reports)


def test_polling_repairs_a_missed_webhook(bot, github, repository):
    github.configure(bot, "post = true\npoll_seconds = 1")
    bot.serve()
    bot.wait_for_log("backfill done")
    await_comment(repository, repository.open_issue("Again", crash("Known", 1)))


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_private_repository_never_shows_on_a_public_one(github, repository, follow,
                                                          from_the_start):
    internal = github.create("acme/internal", private=from_the_start)
    internal.open_issue("Customer's crash", crash("Hidden"), at=LONG_AGO)
    catch_up = follow()
    internal.private = True
    inside = internal.open_issue("Customer's crash again", crash("Hidden", 1))
    catch_up()
    outside = repository.open_issue("A crash", crash("Hidden", 2))
    catch_up()
    assert links(await_comment(internal, inside), internal, 1)
    assert not bot_comments(repository, outside)


def test_a_webhook_before_the_first_poll_waits_for_the_repositorys_privacy(bot, github):
    internal = github.create("acme/internal", private=True)
    github.fault("GET .*/internal$", refusal(502), times=-1)
    github.configure(bot, "poll_seconds = 1")
    github.serve(bot, backfills=0)
    internal.open_issue("Customer's crash", crash("Hidden"))
    github.outgoing.join()
    wait_for(lambda: len(github.seen("/internal$")) >= 2, "the look-up")
    assert not bot.reports()
    github.faults.clear()
    wait_for(bot.reports, "the issue")
