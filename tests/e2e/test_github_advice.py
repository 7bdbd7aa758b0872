"""Commands, acting, standings, and that the running bot advises as a replay does."""
import pytest

from github_fixture import (LONG_AGO, await_comment, bot_comments, crash, links, sample_history,
                            settle)


@pytest.fixture
def sample(github):
    repository = github.create(sample_history.NAME)
    sample_history.populate(repository)
    return repository


@pytest.fixture
def advised(bot, github, repository):
    """The number of an issue that has the bot's comment, which links #1."""
    repository.open_issue("Another failure", crash("Other"), at=LONG_AGO)
    github.configure(bot, "post = true")
    bot.run("sync")
    number = repository.open_issue("Again", crash("Known", 1))
    bot.run("sync")
    assert links(await_comment(repository, number), repository, 1)
    return number


def test_a_rejected_link_stays_rejected(bot, repository, advised):
    repository.comment(advised, "A different bug.\r\n/crashmatch not #1\r\n", "maintainer")
    bot.run("sync")
    assert not links(await_comment(repository, advised), repository, 1)
    repository.comment(advised, "/crashmatch", "maintainer")
    bot.run("sync")
    assert not links(await_comment(repository, advised), repository, 1)


def test_quiet_stops_the_bot_on_that_issue(bot, repository, advised):
    before = await_comment(repository, advised)
    repository.comment(advised, "/crashmatch quiet", "maintainer")
    bot.run("sync")
    repository.edit_issue(advised, body=crash("Other", 1))
    bot.run("sync")
    assert await_comment(repository, advised) == before


def test_commands_in_one_poll_act_in_the_order_of_writing(bot, repository, advised):
    for command in "/crashmatch quiet", "/crashmatch":
        repository.comment(advised, command, "maintainer")
    bot.run("sync")
    assert "quiet" not in bot.reports()[f"acme/vm#{advised}"]


def test_commands_count_only_from_writers_and_only_as_commands(bot, repository, advised):
    repository.permissions["member"] = "read"
    for author in "stranger", "member":
        repository.comment(advised, "/crashmatch not #1\n/crashmatch quiet", author)
    for text in ("> /crashmatch quiet", "Try /crashmatch quiet", "/crashmatchx quiet",
                 "    /crashmatch quiet", "````\n```\n/crashmatch quiet\n```\n````"):
        repository.comment(advised, text, "maintainer")
    bot.run("sync")
    assert not {"quiet", "rejected"} & bot.reports()[f"acme/vm#{advised}"].keys()


def test_a_writer_can_ask_about_an_old_issue_but_an_old_request_has_lapsed(bot, github, repository):
    number = repository.open_issue("An old repeat", crash("Known", 1), at="2024-04-01T00:00:00Z")
    repository.comment(number, "/crashmatch", "maintainer", "2024-04-02T00:00:00Z")
    repository.comment(1, "/crashmatch quiet", "maintainer", "2024-04-02T00:00:00Z")
    github.configure(bot, "post = true")
    github.serve(bot)
    settle(github, repository)
    assert not bot_comments(repository, number) and bot.reports()["acme/vm#1"]["quiet"]
    repository.comment(number, "/crashmatch", "maintainer")
    assert links(await_comment(repository, number), repository, 1)


def test_acting_is_opt_in(bot, github, sample):
    github.configure(bot, "post = true")
    bot.run("sync")
    number = sample.open_issue(**sample_history.new_report())
    bot.run("sync")
    comment = await_comment(sample, number)
    assert "Same failure as" in comment and "`comp:jit`" in comment and "`jit-dev`" in comment
    assert not github.seen("POST .*/(labels|assignees)")


def test_the_bot_acts_once_and_does_not_learn_from_itself(bot, github, sample):
    github.configure(bot, "post = true\nlabel_above = 0.3\nassign_above = 0.3")
    bot.run("sync")
    number = sample.open_issue(**sample_history.new_report())
    chosen = sample.open_issue(**sample_history.new_report(), labels=["comp:gc"],
                               assignees=["gc-dev"])
    bot.run("sync")
    bot.run("sync")
    issue = sample.issues[number]
    assert (issue["labels"][0]["name"], issue["assignees"][0]["login"]) == ("comp:jit", "jit-dev")
    stored = bot.reports()[f"{sample.name}#{number}"]
    assert (stored["bot_components"], stored["bot_assignees"]) == (["comp:jit"], ["jit-dev"])

    sample.edit_issue(number, labels=[], assignees=[])
    sample.comment(number, "/crashmatch", "jit-dev")
    bot.run("sync")
    assert issue["labels"] == issue["assignees"] == []
    assert not github.seen(f"POST .*/{chosen}/(labels|assignees)")
    assert not github.seen(r"PATCH .*/issues/\d+$")


def test_a_retired_label_is_not_recommended(bot, github, sample):
    sample.labels.remove("comp:jit")
    github.configure(bot, "post = true")
    bot.run("sync")
    number = sample.open_issue(**sample_history.new_report())
    bot.run("sync")
    assert "comp:jit" not in await_comment(sample, number)


def test_codeowners_is_read_from_the_first_place_that_has_one(bot, github, repository):
    repository.contents = {"CODEOWNERS": "/src/ @root-owner\n" + "# filler\n" * 20,
                           "docs/CODEOWNERS": "/src/ @docs-owner\n"}
    github.configure(bot)
    bot.run("sync")
    stored = bot.database.read_bytes()
    assert b"@root-owner" in stored and b"@docs-owner" not in stored


@pytest.mark.parametrize("milestone, standing", [
    (None, "(open"),
    ("JDK 21.0.5", "fixed in 21.0.5; this report is from 21.0.4"),
    ("JDK 23, JDK 21.0.5", "fixed in 21.0.5; this report is from 21.0.4"),
    ("JDK 21.0.2", "regression"),
    ("Backlog", "(closed)"),
])
def test_a_match_says_how_it_stands(bot, github, repository, milestone, standing):
    if milestone:
        repository.close_issue(1, at=LONG_AGO, milestone={"title": milestone})
    github.configure(bot, "post = true\nmilestone_pattern = 'JDK ([0-9.]+)'")
    bot.run("sync")
    number = repository.open_issue("Again", crash("Known", 1, version="21.0.4"))
    bot.run("sync")
    comment = await_comment(repository, number)
    assert standing in comment and ("regression" in comment) == (standing == "regression")


def test_serve_and_replay_give_the_same_answers(bot, github, sample):
    sample.contents.clear()  # A history holds no CODEOWNERS.
    github.configure(bot, "post = true")
    github.serve(bot)
    number = sample.open_issue(**sample_history.new_report())
    comment = await_comment(sample, number)
    bot.stop()

    history = bot.write_history(bot.json_lines("export"))
    replayed = next(triage for triage in bot.json_lines("replay", history)
                    if triage["id"] == f"{sample.name}#{number}")
    match, component, assignee = (replayed[key][0]
                                  for key in ("matches", "components", "assignees"))

    def as_written(answer):
        percent = f" ({min(round(answer['probability'] * 100), 99)}%)"
        return f"`{answer['name']}`{'' if answer.get('unmeasured') else percent}."
    assert links(comment, sample, int(match["id"].partition("#")[2]))
    assert as_written(component) in comment and as_written(assignee) in comment
    assert bot.json_lines("triage", "--json", sample.page_of(number)) == [replayed]


def test_a_request_for_help_follows_its_issue(bot, github, repository):
    library = github.create("acme/lib")
    github.configure(bot, "post = true\naudit_seconds = 0")
    bot.run("sync")
    number = repository.open_issue("Again", crash("Known", 1))
    repository.comment(number, "/crashmatch help", "maintainer")
    bot.run("sync")
    moved = repository.transfer_issue(number, library)
    bot.run("sync")
    library.edit_issue(moved, body=crash("Other"))
    bot.run("sync")
    comment = await_comment(library, moved)
    assert "`/crashmatch same REF`" in comment and "Same failure as" not in comment
