"""The one comment on a pull request."""
import pytest

from github_fixture import bot_comments, links, refusal
from runs_fixture import FULL_DISK, ci, feed_folder, sha  # noqa: F401

OPTED_IN = "comment_on_pull_requests = true"


class Pull:
    def __init__(self, runs, repository):
        self.runs, self.repository = runs, repository
        self.number = repository.open_pull("Tune the loops", ["opto/loops.cpp"])
        self.id = f"{repository.name}#{self.number}"

    def run(self, *failures, commit="first", **keys):
        return self.runs.run(*failures, commit=commit, pull_request=self.id, **keys)

    def comment(self):
        self.runs.sync()
        (comment,) = bot_comments(self.repository, self.number) or [None]
        return comment


@pytest.fixture
def pull(bot, github, repository, ci):  # noqa: F811
    github.configure(bot, "post = true", ci.section(OPTED_IN))
    return Pull(ci, repository)


def row_of(comment, words):
    (row,) = [line for line in comment.splitlines() if line.startswith("|") and words in line]
    return row


def test_each_failure_of_each_job_has_its_blame_and_its_log(pull, repository):
    for age in 900, 800, 700:
        pull.runs.run(age=age)
    pull.runs.run("Broken", job="arm", age=600)
    pull.runs.run("Moody", job="slow", commit="same", age=500)
    pull.runs.run(job="slow", commit="same", attempt=2, age=400)
    pull.run(FULL_DISK, job="windows")
    pull.run("Known", job="mac")
    pull.run("Known", job="mac-arm")
    pull.run("Broken", job="arm")
    pull.run("Moody", job="slow")
    own = pull.run("Own")
    pull.run(job="docs")
    comment = pull.comment()
    short = sha("first")[:7]
    assert f"**1 of 6 failed jobs looks new in this pull request** (`{short}`)" in comment
    first_row = comment.splitlines()[5]
    assert "OwnTable" in first_row and f"[log]({own['url']})" in first_row
    assert "**New:** not in the last 3 runs on `main`" in first_row
    known = row_of(comment, "KnownTable")
    assert "`mac`, `mac-arm` | Known: " in known and links(known, repository, 1)
    assert "Also fails on `main`" in row_of(comment, "BrokenTable")
    assert "Flaky, in " in row_of(comment, "MoodyTable")
    assert "Infrastructure: rerun it" in row_of(comment, "windows")
    assert "docs" not in comment


def test_it_follows_the_newest_commit_to_green(pull, github):
    pull.run("Own")
    pull.run("Own", job="mac")
    assert "2 of 2 failed jobs look new" in pull.comment()
    pull.run(commit="second")
    comment = pull.comment()
    assert "No failure so far" in comment and "`mac` failed on an earlier commit" in comment
    pull.run(commit="second", job="mac")
    green = pull.comment()
    assert "All green" in green and sha("second")[:7] in green and "OwnTable" not in green

    writes = len(github.writes())
    pull.run(commit="second", job="docs")
    pull.run("Late", job="mac", age=30)
    pull.run("Own", attempt=2)
    assert pull.comment() == green and len(github.writes()) == writes


def test_an_older_run_that_is_read_later_changes_nothing(pull):
    older = pull.run("Older")
    pull.runs.events.clear()
    pull.run("Newer", commit="second")
    comment = pull.comment()
    pull.runs.events.append({"event": "report", **older})
    assert pull.comment() == comment and "NewerTable" in comment


def test_the_sources_word_on_the_newest_commit_outranks_the_order_of_runs(pull):
    pull.runs.head(pull.id, "first")
    pull.runs.head(pull.id, "second")
    pull.run("Newer", commit="second")
    pull.run("Older")
    assert "NewerTable" in pull.comment()
    pull.runs.head(pull.id, "first")
    assert "OlderTable" in pull.comment()
    pull.run("Unannounced", commit="third")
    assert "UnannouncedTable" in pull.comment()


def test_a_pull_request_that_is_not_seen_red_gets_none(pull, repository):
    pull.run()
    for keys in {"age": 86400}, {"private": True}:
        Pull(pull.runs, repository).run("Own", **keys)
    mended = Pull(pull.runs, repository)
    mended.run("Own")
    mended.run(commit="second")
    pull.runs.sync()
    assert not bot_comments(repository)


def test_a_comment_whose_reply_was_lost_is_found_and_turned_green(pull, github):
    path = f"/issues/{pull.number}/comments"
    github.lose_reply(f"POST .*{path}")
    github.fault(f"GET .*{path}", github.answer_normally)
    github.fault(f"GET .*{path}", refusal(403, "Not now"))
    pull.run("Own")
    pull.runs.serve_until_a_post_fails()
    pull.runs.sync(status=1)
    pull.run(commit="second")
    assert "All green" in pull.comment()


def test_one_that_a_person_deleted_stays_deleted(pull, repository):
    pull.run("Own")
    assert pull.comment()
    repository.delete_comment(repository.comments_on(pull.number)[0]["id"])
    for commit in "second", "third":
        pull.run("Other", commit=commit)
        assert not pull.comment()


def test_a_large_matrix_from_a_fork_stays_short_and_stays_text(pull):
    for cell in range(256):
        pull.run(f"Cell{cell % 20}", job=f"@everyone | <b>{cell}</b> `#1`", fork=True)
    comment = pull.comment()
    assert "256 of 256" in comment and "And 8 more, of which 8 new." in comment
    assert len(comment) < 5000
    outside_code = "".join(comment.split("`")[::2])
    assert not {"@", "#"} & set(outside_code) and "<b>" not in outside_code
    assert {line.count("|") for line in comment.splitlines()} == {0, 4}


@pytest.mark.parametrize("options, printed", [(OPTED_IN, True), ("", False)])
def test_a_dry_run_prints_it(bot, github, pull, options, printed):
    github.configure(bot, more=pull.runs.section(options))
    pull.run("Own")
    pull.run("Known", job="mac")
    output = pull.runs.sync().stdout
    assert output.count(f"Would comment on {pull.id}\n**1 of 2 failed jobs") == printed
    pull.run(commit="second")
    assert (f"Would update the comment on {pull.id}\n" in pull.runs.sync().stdout) == printed
    assert not bot.run("sync").stdout and not github.writes()


def test_a_compile_error_of_the_base_is_said_to_hide_later_ones(pull):
    on_base = "src/heap.c:12:5: error: 'capacity' undeclared (first use in this function)"
    pull.runs.run(on_base, age=600)
    pull.run(f"{on_base}\nopto/loops.cpp:7:1: error: expected ';' before 'return'")
    assert "Also fails on `main`. It may hide errors of this change" in row_of(pull.comment(),
                                                                               "capacity")


def test_it_follows_a_renamed_repository(bot, pull, repository):
    pull.runs.head(pull.id, "older")
    pull.runs.head(pull.id, "first")
    pull.run("Own")
    pull.run("Own", job="mac")
    pull.run("Own", job="docs")
    pull.run(job="docs", attempt=2)
    pull.run("Late", job="arm", commit="older")
    silenced = Pull(pull.runs, repository)
    silenced.run("Own")
    assert "2 of 2 failed jobs" in pull.comment()
    repository.delete_comment(repository.comments_on(silenced.number)[0]["id"])
    repository.rename("acme/machine")
    pull.runs.sync()

    pull.runs.project = repository.name
    for each in pull, silenced:
        each.id = f"{repository.name}#{each.number}"
    pull.run(attempt=2)
    silenced.run("Other", job="mac")
    comment = pull.comment()
    assert "The failed job looks new" in comment and "`mac`" in row_of(comment, "OwnTable")
    assert not bot_comments(repository, silenced.number)
