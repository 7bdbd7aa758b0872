"""Formats that a user writes."""
import re

import pytest

from harness import ROOT

TILL = """format till
trigger "TILL DOWN"
header TILL DOWN: (?<message>.+)
"""


def use(bot, text, name="own.format"):
    (bot.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    bot.configure(f'rules = {{"{name}"}}')


def extract(bot, log):
    (bot.folder / "log.txt").write_bytes(log if isinstance(log, bytes) else log.encode())
    return bot.json_lines("extract", "--json", "log.txt")


def test_the_manuals_first_format_gives_what_it_shows(bot):
    page = (ROOT / "docs/formats.md").read_text()
    blocks = re.findall(r"(?ms)^```\w*\n(.*?)^```", page)[:3]
    log, description, session = blocks
    assert "".join(blocks).count("\n") < 20
    (bot.folder / "till.log").write_text(log)
    (bot.folder / "till.format").write_text(description)
    setting, command, *shown = session.splitlines()
    bot.config.write_text(re.fullmatch(r"\$ echo '(.+)' >> crashmatch.conf", setting)[1])
    printed = bot.run(*command.split()[2:]).stdout.splitlines()
    assert shown and all(line in printed for line in shown)


def test_steps_templates_and_a_shared_stack(bot):
    use(bot, r"""
define WORD [a-z]+
stack steps
frame ^step (?<function>{WORD})$
place ^of (?<file>\S+):(?<line>\d+)
order innermost-last
gap 1

format audit
rank test
class build
trigger "AUDIT "
header AUDIT (?<name>{WORD}) failed
end ^AUDIT done
unless 1 ^expected$
find -2 ^suite (?<suite>{WORD})
need goto 3 ^why: (?<message>.+)
frames 1 steps
test $suite > $name
test $name
""")
    found = extract(bot, "\n".join(f"09:15:0{n % 10} {line}" for n, line in enumerate([
        "suite till", "AUDIT scale failed", "noise", "why: it drifts", "step sell", "noise",
        "step weigh", "of src/till.x:9", "AUDIT done",
        "AUDIT drawer failed", "expected", "why: never read",
        "AUDIT lamp failed", "AUDIT done", "why: past the end",
        "AUDIT bell failed", "why: it is mute"])))
    keys = ("test", "message", "frames", "file", "log_line", "class")
    assert [[s.get(key) for key in keys] for s in found] == [
        ["till > scale", "it drifts", ["weigh", "sell"], "till.x", 4, "build"],
        ["bell", "it is mute", None, None, 17, "build"]]


def test_there_may_be_any_number_of_formats_in_a_folder(bot):
    (bot.folder / "own").mkdir()
    for n in range(300):
        (bot.folder / f"own/{n}.format").write_text(
            f'format f{n}\ntrigger "fault {n}!"\nheader fault {n}!\nkind K{n}\n')
    bot.configure('rules = {"own"}')
    assert [s["format"] for s in extract(bot, "fault 0!\nfault 299!\n")] == ["f0", "f299"]


def test_an_own_format_reads_a_line_before_a_shipped_one(bot):
    use(bot, 'format mine\ntrigger "LLVM ERROR"\nheader LLVM ERROR\n')
    assert [s["format"] for s in extract(bot, "LLVM ERROR: no scale\n")] == ["mine"]


@pytest.mark.parametrize("saved", [
    TILL.replace("\n", "\r\n"), TILL.replace("\n", "\r"), "\ufeff" + TILL, TILL.rstrip(),
    TILL.replace("\n", " \n\t"), "skip weigh\n" + TILL + "generic other\n"])
def test_any_way_of_saving_reads_the_same(bot, saved):
    use(bot, saved, "own.rules")
    assert [s["message"] for s in extract(bot, "TILL DOWN: no scale\n")] == ["no scale"]


@pytest.mark.parametrize("text, line, cause", [
    (TILL + "find 3 (unclosed", 4, "the pattern is wrong"),
    (TILL + "find soon x", 4, "find needs a number of lines"),
    (TILL + "find 3 {NOWHERE}", 4, "{NOWHERE} is not defined"),
    (TILL + "frames 3 cobol", 4, 'no stack named "cobol"'),
    (TILL + "need take 1 x", 4, "need stands before"),
    (TILL + "class fatal", 4, "class is one of crash, test, build, infrastructure"),
    (TILL + "trigger TILL", 4, "in double quotes"),
    (TILL + 'trigger "T"', 4, "at least 4 bytes"),
    (TILL + "heder x", 4, '"heder" is no keyword'),
    (TILL + "test $name", 1, "has no group (?<name>...)"),
    (TILL + "frame x", 1, 'a step such as "frames 5"'),
    ("\nformat till\nheader x", 2, "needs a trigger line"),
    ("header x", 1, 'belongs under a line "format NAME"'),
    ("hint x\nwhen colour red", 2, '"colour" is no key'),
    ("hint x\nsay Sorry.", 1, "needs a when line"),
    (TILL.encode("utf-16"), 1, "not UTF-8"),
])
def test_check_names_a_bad_line(bot, text, line, cause):
    use(bot, text)
    message = bot.run("check", "--offline", status=1).stderr
    assert f"own.format:{line}: " in message and cause in message


@pytest.mark.parametrize("costly", [
    'format slow\ntrigger "aaaa"\nheader (a+)+$',
    'format slow\ntrigger "aaaa"\nheader a.*a.*a.*\\d',
    "ignore (a+)+$"])
def test_a_costly_pattern_gives_up_and_the_rest_is_read(bot, costly):
    use(bot, costly)
    log = "".join(f"LLVM ERROR: {'a' * (900 + n)}!\n" for n in range(300))
    result = bot.run("extract", "-", stdin=log + "till.c:9: weigh: Assertion `n' failed.\n")
    assert "took too many steps" in result.stderr and "till.c:9" in result.stdout


def test_a_changed_format_has_stored_text_extracted_again(bot):
    report = {"id": "shop/till#1", "project": "shop/till", "title": "It stops",
              "body": "TILL DOWN: no scale",
              "created_at": "2024-03-04T09:15:02Z"}
    use(bot, TILL)
    bot.run("import", bot.write_history([report]))
    use(bot, TILL + "kind Outage\n")
    assert "the rules have changed" in bot.run("import", bot.write_history([])).stderr
    assert bot.reports()["shop/till#1"]["signatures"][0]["kind"] == "Outage"


@pytest.mark.parametrize("before, line", [
    (b"", 1), (b"a\r\n\r\n", 3), (b"10%\r50%\r100%\n", 2), (b"10%\r", 1),
    (b"\x1b[1mbold\x1b[0m\n\n", 3), (b"x" * 700000 + b"\n", 2),
    (b"step\r" * 200000 + b"\n", 2), (b"a line\rof the log\n" * 200000, 200001)],
    ids=lambda value: str(value)[:20])
def test_log_line_counts_line_feeds(bot, before, line):
    use(bot, TILL)
    assert [s["log_line"] for s in extract(bot, before + b"TILL DOWN: no scale\n")] == [line]
