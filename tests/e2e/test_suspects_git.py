"""`crashmatch suspects`, on real repositories and the real crashes of their programs."""
import shutil
import subprocess
import sys

import pytest

from git_repository import Repository, ledger_program, run_ledger


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    repository, good, culprit = ledger_program(tmp_path_factory.mktemp("ledger") / "repository")
    return repository, good, culprit, run_ledger(repository)


@pytest.fixture
def ledger(built, bot):
    """A copy to change, with its crash in crash.log."""
    original, good, culprit, log = built
    repository = Repository(bot.folder / "repository")
    shutil.copytree(original.folder, repository.folder, dirs_exist_ok=True)
    repository.count = original.count
    (bot.folder / "crash.log").write_text(log)
    return repository, good, culprit


def shown(bot, span, folder="repository"):
    [answer] = bot.json_lines("suspects", "--json", "--git", folder, span, "crash.log")
    assert sum(s["probability"] for s in answer["suspects"]) + answer["none"] <= 1.001
    return [suspect["id"] for suspect in answer["suspects"] if suspect["shown"]]


def test_it_names_the_commit_and_its_author(bot, ledger):
    repository, good, culprit = ledger
    repository.git("config", "diff.external", "false")
    repository.git("config", "color.ui", "always")
    text = bot.run("suspects", "--git", "repository", f"{good[:7]}..main", "crash.log").stdout
    assert f"{culprit[:10]} Drop a needless check\n  Author: dev-7\n" in text
    assert "It changed `last_amount`, the crash site, and is one of 20 changes" in text
    assert shown(bot, f"{good}...HEAD") == [culprit]
    assert not bot.database.exists()


def test_a_range_without_the_cause_has_no_suspect(bot, ledger):
    _, _, culprit = ledger
    text = bot.run("suspects", "--git", "repository", f"{culprit}..", "crash.log").stdout
    assert text.startswith("No commit is a likely cause")


def test_a_merged_branch_and_a_sweep(bot, ledger):
    repository, good, culprit = ledger
    repository.git("checkout", "--quiet", "-b", "release", good)
    repository.commit("Add a note", {"NOTES.md": "ledger last_amount\n"})
    repository.git("merge", "--quiet", "--no-ff", "--no-edit", "main")
    source = (repository.folder / "src/ledger.c").read_text()
    repository.commit("Reformat", {"src/ledger.c": source.replace("    ", "\t"),
                                   **{f"data/{n}.c": "\n" for n in range(3000)}})
    assert shown(bot, f"{good}..release") == [culprit]


def test_a_reverted_commit_is_cleared_until_it_is_applied_again(bot, ledger):
    repository, good, _ = ledger
    repository.git("revert", "--no-edit", ledger[2])
    assert shown(bot, f"{good}..HEAD") == []
    repository.git("revert", "--no-edit", "HEAD")
    assert shown(bot, f"{good}..HEAD") == [repository.git("rev-parse", "HEAD")]


def test_long_ranges(bot, ledger):
    repository, good, culprit = ledger
    repository.git("fast-import", "--quiet", stdin="reset refs/heads/long\nfrom main\n\n" + "".join(
        f"commit refs/heads/long\ncommitter dev <dev@example.org> {1_800_000_000 + n} +0000\n"
        f"data 5\nTune\nM 644 inline tuning.c\ndata <<END\nint step_{n}(void)\nEND\n\n"
        for n in range(10_000)))
    assert shown(bot, f"{good}..long~5000") == [culprit]
    refusal = bot.run("suspects", "--git", "repository", f"{good}..long", "crash.log", status=1)
    assert "more than 10000 commits" in refusal.stderr


def test_bad_input_is_named(bot, ledger):
    repository, good, _ = ledger
    repository.git("clone", "--quiet", "--depth=3", repository.folder.as_uri(), "../shallow")
    (bot.folder / "passed.log").write_text("All 12 tests passed\n")
    for folder, span, log, status, message in [
        ("repository", "0123456..HEAD", "crash.log", 1, "no single commit named 0123456"),
        ("repository", "HEAD..--output=x", "crash.log", 1, "no single commit named --output=x"),
        ("repository", f"HEAD..{good}", "crash.log", 1, "the one that passed comes first"),
        ("repository", "HEAD", "crash.log", 2, "GOOD..BAD"),
        ("repository", f"{good}..HEAD", "absent.log", 1, "absent.log: No such file"),
        ("repository", f"{good}..HEAD", "passed.log", 0, "shows no failure"),
        ("shallow", f"{good}..HEAD", "crash.log", 1, "git fetch --unshallow"),
        ("absent", f"{good}..HEAD", "crash.log", 1, "cannot read the repository absent"),
    ]:
        result = bot.run("suspects", "--git", folder, span, log, status=status)
        assert message in result.stderr and not result.stdout


SHOP_PY = """\
class Cart:
    def mean(self, prices):
        return sum(prices) / max(len(prices), 1)

    def fee(self):
        return 1


def run(prices):
    Cart().mean(prices)
"""
SHOP_JAVA = """\
public class Shop {
    public static void main(String[] words) {
        mean(0);
    }

    static int mean(int count) {
        int sum = 0;
        sum += 1;
        sum += 2;
        sum += 3;
        return sum / Math.max(count, 1);
    }

    static int fee() {
        return 1;
    }
}
"""
PYTHON = {"main.py": "import shop\nshop.run([])\n", "shop.py": SHOP_PY,
          "other.py": "def mean(values):\n    return 1\n"}
JAVA = {"Shop.java": SHOP_JAVA,
        "Other.java": "class Other {\n    int mean() {\n        return 1;\n    }\n}\n"}


@pytest.mark.parametrize("files, name, guard, bare, command", [
    (PYTHON, "shop.py", "max(len(prices), 1)", "len(prices)", [sys.executable, "-B", "main.py"]),
    (JAVA, "Shop.java", "Math.max(count, 1)", "count", ["java", "Shop.java"]),
], ids=["python", "java"])
def test_a_method_is_told_from_its_neighbours_and_namesakes(bot, files, name, guard, bare, command):
    repository = Repository(bot.folder / "repository")
    good = repository.commit("Start", files)
    culprit = repository.edit("Simplify", name, guard, bare)
    repository.edit("Simplify", name, "return 1", "return 2")
    repository.edit("Simplify", list(files)[-1], "return 1", "return 2")
    crash = subprocess.run(command, cwd=repository.folder, capture_output=True, text=True)
    (bot.folder / "crash.log").write_text(crash.stderr)
    assert shown(bot, f"{good}..HEAD") == [culprit]
