"""The list of failures and one failure's page: filters, orders, periods and stacks."""
import itertools
import re
from urllib.parse import urlencode

import pytest

from crash_history import days_ago
from github_fixture import crash
from harness import Bot, call


def java(*frames):
    return "java.lang.IllegalStateException: shut\n" + "".join(
        f"\tat org.shop.{frame}.run({frame}.java:1)\n" for frame in frames)


def history():
    numbers = itertools.count(1)

    def seen(name, project, *days, **keys):
        for day in days:
            number = next(numbers)
            yield {"id": f"{project}#{number}", "project": project, "title": f"Report {number}",
                   "kind": "build", "body": crash(name, number), "created_at": days_ago(day),
                   "machine": f"host-{number}", **keys}
    yield from seen("Steady", "acme/vm", 60, kind="issue")
    yield from seen("Mended", "acme/vm", 50, kind="issue", closed_at=days_ago(49))
    yield from seen("Steady", "acme/vm", *range(28, 0, -3))
    yield from seen("Steady", "acme/phone", 12)
    yield from seen("Rising", "acme/phone", 20, 3, 2, 1)
    yield from seen("Fresh", "acme/vm", 0.5)
    yield from seen("Ancient", "acme/old", 900, 890)
    for name, frames in ("forward", "ABCD"), ("backward", "DCBA"), ("inlined", "ACD"):
        yield {"id": name, "project": "acme/stacks", "title": name, "body": java(*frames),
               "created_at": days_ago(2000)}


@pytest.fixture(scope="module")
def get(tmp_path_factory):
    bot = Bot(tmp_path_factory.mktemp("failures"))
    bot.configure("")
    bot.run("import", bot.write_history(history()))
    url = bot.serve()
    yield lambda path, **query: call(url, f"/{path}?{urlencode(query)}")[1]
    bot.close()


def names(page):
    found = (re.search(r"(\w+)Table", failure["summary"]) for failure in page["failures"])
    return [each[1] for each in found if each]


def test_a_project_has_its_own_counts_order_and_trends(get):
    page = get("api/failures", project="acme/phone")
    assert names(page) == ["Rising", "Steady"]
    assert [(each["recent"], each["total"], each["trend"], each["across_projects"])
            for each in page["failures"]] == [(4, 4, "rising", False), (1, 1, None, True)]


@pytest.mark.parametrize("query, expected", [
    ({}, "Steady Rising Fresh Ancient Mended"), ({"trend": "rising"}, "Rising"),
    ({"trend": "new"}, "Fresh"), ({"state": "unowned"}, "Rising Fresh Ancient Mended"),
    ({"state": "known"}, "Steady"), ({"class": "build"}, ""),
    ({"sort": "first_seen"}, "Fresh Rising Mended Steady Ancient"),
    ({"days": 10, "to": days_ago(45)[:10]}, "Mended"), ({"days": 6}, "Rising Steady Fresh")])
def test_filters_orders_and_periods(get, query, expected):
    assert names(get("api/failures", **query)) == expected.split()


def test_an_old_project_is_counted_in_its_own_last_days(get):
    page = get("api/failures", project="acme/old")
    assert (page["period"]["to"], page["failures"][0]["recent"]) == (days_ago(890)[:10], 2)
    assert "in 30 days" not in get("failures", project="acme/old")
    assert get("api/failure", id=page["failures"][0]["id"])["recent"] == 2


def test_a_closed_issue_does_not_hide_that_none_is_open(get):
    assert "No open issue" in get("failures", state="fixed")


def test_a_long_period_has_wider_bars_and_a_cut_breakdown_says_so(get):
    steady = get("api/failures")["failures"][0]
    page = get("api/failure", fingerprint=steady["fingerprint"], days=365)
    assert (page["id"], sum(page["days"]), page["period"]["days_per_bar"]) == (steady["id"], 12, 6)
    assert (len(page["by_machine"]), page["left_out"]["by_machine"]) == (8, 4)


@pytest.mark.parametrize("other, rows", [("inlined", "AA B- CC DD"), ("backward", None)])
def test_stacks_are_aligned_in_order(get, other, rows):
    (failure,) = get("api/report", id="forward")["failures"]
    aligned = get("api/failure", id=failure["id"], report="forward", **{"with": other})["aligned"]
    if rows:
        assert [(row["left"]["name"][9] + (row["right"]["name"][9] if row["right"] else "-"))
                for row in aligned] == rows.split()
    else:
        assert sum(row["same"] for row in aligned) == 1


@pytest.mark.parametrize("name, value", [
    ("page", "0"), ("days", "week"), ("to", "31/03/2025"), ("state", "open"), ("sort", "name")])
def test_a_wrong_parameter_is_named(get, name, value):
    assert f'"{name}" must be' in get("api/failures", **{name: value})["error"]
