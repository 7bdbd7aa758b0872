"""The configuration file: where it is found, how it may be saved, and what its errors say."""
import re

import pytest

from github_fixture import TOKEN
from harness import ROOT

SOUND = """# A comment, from Åland ✅, with a stray " and {
github "hub" {
  api = "http://127.0.0.1:1"   // and another
  repos = {"acme/vm",
           "acme/lib"}
  /* and a
     third */
  poll_seconds = 5
}
github "other" { repos = {"acme/docs"} poll_seconds = 7 }
database = "after the sections.db"
"""


@pytest.mark.parametrize("saved", [
    SOUND.encode(), SOUND.encode("utf-8-sig"), SOUND.replace("\n", "\r\n").encode(),
    SOUND.rstrip().encode(), SOUND.replace("  ", "\t").encode(),
    SOUND.encode("latin-1", "replace"),
], ids=["plain", "BOM", "CRLF", "no last newline", "tabs", "Latin-1 comment"])
def test_any_way_of_saving_reads_the_same(bot, saved):
    bot.config.write_bytes(saved)
    assert bot.run("check", "--offline").stdout == (
        "configuration, rules, weights and plugins: ok, 2 sources\n"
        f"database {bot.folder}/after the sections.db: not created yet\n")


@pytest.mark.parametrize("text, cause", [
    ("databse = 'x'", "no such option 'databse'"),
    ('github "b" { repo = {"a/b"} }', "no such option 'repo'"),
    ('gitlab "b" { }', 'unknown section "gitlab"'),
    ('github "b" { repos = {"a/b"}', "the brace opened here is not closed"),
    ("}", "this brace closes nothing"),
    ('weights = "open', "a quotation mark is not closed"),
    ("weights = “curly”", "“curly” must stand in plain quotation marks"),
    ('weights\xa0= "x"', "a no-break space"),
    ("weights =\nkeep_builds_days = 1", "weights has no value"),
    ('listen =\n\ngithub "b" { repos = {"a/b"} }', "listen has no value"),
    ('listen = # later\nproject "acme/vm"\n{ }', "listen has no value"),
    ('project "acme/vm" { opted_out =\n owner { } }', "opted_out has no value"),
    ('weights =\nrules += {"a"}', "weights has no value"),
    ("weights =", "weights has no value"),
    ('github "b" { project = }', "project has no value"),
    ('database = "again.db"', "database is set twice"),
    ('github "b" { repos = {"a/b"} repos = {"a/c"} }', "repos is set twice"),
    ('listen = "8080"', "listen must be an address and a port"),
    ("keep_builds_days = -1", "keep_builds_days must be from 0"),
    ("keep_builds_days = soon", "invalid integer value for option 'keep_builds_days'"),
    ('github "b" { poll_seconds = 0 }', "poll_seconds must be at least 1"),
    ('github "b" { label_above = 90 }', "label_above must be above 0 and at most 1"),
    ('github "b" { post = maybe }', "invalid boolean value for option 'post'"),
    ('github "b" { token = "hunter2" }', "a key that ends in _env or _file"),
    ('github "b" { repos = {"a/b"} token_env = "UNSET_TOKEN" }', "UNSET_TOKEN, which is not set"),
    ('github "b" { repos = {"a/b"} token_env = "A" token_file = "b" }', "not both"),
    ('github "b" { }', "repos"),
    ('github "hub" { repos = {"a/b"} }', "hub"),
    ('jira "hub" { }', 'another section is named "hub"'),
    ('jira "a/b" { }', "a section's name may hold only"),
    ("jira { }", "title"),
    ('mailing-list "b" { archive = "x" post = true }', "mailing-list sources are read-only"),
    ('project "acme/vm" { owner { who = {"a"} } }', "no such option 'who'"),
])
def test_an_error_names_the_file_and_the_line(bot, text, cause):
    bot.config.write_text(f"{SOUND}{text}\n")
    result = bot.run("check", "--offline", status=1)
    assert result.stderr.startswith("crashmatch: crashmatch.conf:12: ")
    assert cause in result.stderr and not result.stdout


def test_utf16_is_named_as_the_cause(bot):
    bot.config.write_text(SOUND, encoding="utf-16")
    assert "UTF-16" in bot.run("check", status=1).stderr


def test_the_option_outranks_the_variable_which_outranks_the_default(bot):
    (bot.folder / "etc").mkdir()
    for name in ("crashmatch.conf", "etc/variable.conf", "etc/option.conf"):
        (bot.folder / name).write_text(f'database = "{name.split("/")[-1]}.db"')

    def database(*options):
        return re.search(r"database (.*):", bot.run("check", *options).stdout).group(1)

    assert database() == f"{bot.folder}/crashmatch.conf.db"
    bot.environment["CRASHMATCH_CONFIG"] = "etc/variable.conf"
    assert database() == f"{bot.folder}/etc/variable.conf.db"
    assert database("--config", "etc/option.conf") == f"{bot.folder}/etc/option.conf.db"
    assert "absent.conf" in bot.run("check", "--config", "absent.conf", status=1).stderr


def test_a_secret_file_may_have_a_mark_and_a_line_end(bot, github, repository):
    (bot.folder / "token").write_bytes(f"{TOKEN}\r\n".encode("utf-8-sig"))
    github.configure(bot, 'token_file = "token"', token=False)
    assert 'github "hub": ok, dry run' in bot.run("check").stdout
    assert {request.status for request in github.requests} == {200}


def test_weights_may_be_saved_again_but_not_changed(bot):
    weights = (ROOT / "config" / "weights.json").read_text()
    bot.configure('weights = "own.json"')
    (bot.folder / "own.json").write_bytes(weights.replace("\n", "\r\n").encode("utf-8-sig"))
    bot.run("check")
    (bot.folder / "own.json").write_text(re.sub(r"\[-?\d+", "[77777", weights, count=1))
    assert re.search("own.json: .* checksum", bot.run("check", status=1).stderr)
