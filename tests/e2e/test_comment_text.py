"""Whatever strangers write, GitHub's own Markdown renderer finds only the bot's structure."""
import re
from html.parser import HTMLParser
from random import Random

import pytest

from crash_history import days_ago
from github_fixture import MARKER, crash

cmarkgfm = pytest.importorskip("cmarkgfm")

FRAGMENTS = [
    "@someone", "@acme/team", "other/repo#12", "Duplicate of #1", MARKER, "`", "```", "~~~", "\n",
    "\r", "\n\n# ", " ", "\0", "\u2028", "<img src=x>", "</details>", "&#64;x", "[a](http://evil)",
    "![a](b)", "]", "https://evil.example", "www.evil.example", "a@evil.example", "|", "\\", "*x*",
    "_x_", "~~x~~", "ghp_" + "madeUp" * 6, "word"]
OWN_TAGS = {"p", "strong", "a", "code", "pre", "details", "summary"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.open, self.tags, self.links, self.prose = [], [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.open.append(tag)
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name == "href"]

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.prose += "" if "code" in self.open else data


def hostile_history(random, failures):
    def text():
        return "".join(random.choices(FRAGMENTS, k=random.randint(1, 4)))

    for failure in range(failures):
        name = "".join(random.choices("GHKLMNPQRST", k=8)).title()
        message = re.sub("[\r\n]", "", text())
        body = crash(name, fenced=False).replace(
            "SIGSEGV (0xb) at pc=", f"Internal Error ({name}.cpp:7), pid=1, tid=2\n"
            f"#  assert({name}) failed: {message}\n# ")
        title, owner = text(), f"dev{failure // 3}" + FRAGMENTS[failure // 3]
        for number in (2 * failure + 1, 2 * failure + 2):
            yield {"id": f"acme/vm#{number}", "project": "acme/vm", "title": title, "body": body,
                   "url": f"https://forge.example/{number}", "author": text(),
                   "created_at": days_ago(30 - number / 10), "assignees": [owner],
                   "components": [f"comp:{owner}"], "fix_versions": [text()],
                   "closed_at": days_ago(30 - (number + 0.5) / 10), "resolution": "fixed"}


def test_strangers_text_stays_text(bot):
    bot.run("import", bot.write_history(hostile_history(Random(1), 60)))
    output = bot.run("triage", "--latest", "120").stdout
    comments = re.split(r"^=== acme/vm#.*\n", output, flags=re.M)[1:]
    assert len(comments) == 120
    for evidence in ("Seen before in", "Recommended Assignees", "```text", "@someone"):
        assert any(evidence in comment for comment in comments), evidence
    for comment in comments:
        page = Page(cmarkgfm.github_flavored_markdown_to_html(
            comment, options=cmarkgfm.cmark.Options.CMARK_OPT_UNSAFE))
        assert set(page.tags) <= OWN_TAGS and not page.open, comment
        assert page.tags.count("pre") == page.tags.count("details") <= 1, comment
        assert all(re.fullmatch(r"https://forge.example/\d+", to) for to in page.links), comment
        assert not re.search(r"@|other/repo#", page.prose), comment
        assert not re.search(r"(?i)<!--|duplicate of|madeUp", comment), comment
