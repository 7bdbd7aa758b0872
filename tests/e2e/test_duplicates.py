"""`duplicates` and its page, on a backlog in which nobody has linked anything."""
from urllib.parse import urlencode

import pytest

from crash_history import crash_history, days_ago, issue
from harness import Bot, call, wait_for


@pytest.fixture(scope="module")
def backlog(tmp_path_factory):
    bot = Bot(tmp_path_factory.mktemp("backlog"))
    bot.configure("")
    bot.run("import", bot.write_history([
        issue(1, "Hidden", project="acme/secret", private=True), *crash_history(),
        issue(13, "Alder"), issue(14, "Alder"),
        issue(15, "Birch", comments=[{"body": "It happens on every start."}]),
        issue(16, "Cedar", closed_at=days_ago(1)), issue(17, "Damson", kind="build"),
        issue(18, "Elder", project="acme/tools"), issue(19, "Hidden"),
        issue(20, "Fir", duplicate_of="acme/vm#6")]))
    yield bot
    bot.close()


def clusters(bot, *options):
    lines = bot.json_lines("duplicates", "--json", *options)
    return {cluster["keep"]: cluster for cluster in lines}


def test_only_open_issues_are_clustered_and_the_best_is_kept(backlog):
    found = clusters(backlog)
    assert {keep: cluster["issues"][1:] for keep, cluster in found.items()} == {
        "acme/vm#1": ["acme/vm#13", "acme/vm#14"], "acme/vm#15": ["acme/vm#2"],
        "acme/vm#5": ["acme/tools#18"]}
    assert found["acme/vm#15"]["keep_reason"] == "it has the most comments"
    assert all(cluster["reasons"] for cluster in found.values())
    chances = [cluster["probability"] for cluster in found.values()]
    assert chances == sorted(chances, reverse=True)


def test_a_project_is_compared_with_itself_alone(backlog):
    assert set(clusters(backlog, "--project", "acme/vm")) == {"acme/vm#1", "acme/vm#15"}
    assert "No two open issues" in backlog.run("duplicates", "--project", "acme/tools").stdout
    assert "acme/typo" in backlog.run("duplicates", "--project", "acme/typo", status=1).stderr


def test_the_page_shows_what_the_command_prints(backlog):
    url = backlog.serve()
    page = wait_for(lambda: call(url, "/api/duplicates")[1]["clusters"], "the comparison")
    assert [cluster["issues"] for cluster in page] == [
        cluster["issues"] for cluster in clusters(backlog).values()]
    assert len(call(url, "/api/duplicates?project=acme/vm")[1]["clusters"]) == 2
    assert "Keep  acme/vm#1  Crash in the Alder table\n" in backlog.run("duplicates").stdout


@pytest.mark.parametrize("correction", [
    {"decisions": [{"type": "different", "target": "acme/vm#1"}]},
    {"decisions": [{"type": "split"}]},
    {"comments": [{"body": "Not a duplicate of #1.", "role": "write"}]}])
def test_a_correction_keeps_two_issues_out_of_one_cluster(bot, correction):
    bot.run("import", bot.write_history(
        [issue(1, "Alder"), issue(2, "Alder", **correction), issue(3, "Alder")]))
    (cluster,) = clusters(bot).values()
    assert len(cluster["issues"]) == 2 and "acme/vm#3" in cluster["issues"]


def test_a_cluster_that_is_dealt_with_leaves_no_gap_in_the_pages(bot):
    def page(number):
        return call(bot.url, f"/api/duplicates?page={number}")[1]
    bot.configure("")
    bot.run("import", bot.write_history(
        issue(number, chr(65 + number // 2) * 6) for number in range(2, 44)))
    bot.serve()
    one, other = wait_for(lambda: page(1)["clusters"], "the comparison")[0]["issues"]
    assert (page(1)["pages"]["count"], len(page(2)["clusters"])) == (21, 1)
    form = urlencode({"action": "different", "report": one, "target": other})
    assert call(bot.url, "/api/act", form)[0] == 200
    first = page(1)
    assert (len(first["clusters"]), first["pages"]["count"]) == (20, 20)
    assert first["pages"]["next"] is None
