"""What the dashboard's search finds."""
from urllib.parse import urlencode

import pytest

from github_fixture import crash
from harness import Bot, call
from searched_logs import LOGS

RETRY = {"id": "1", "author": "ci", "body": "Retrying the shelves, attempt 3\nMore later"}
NOISE = {"id": "2", "author": "ci", "body": "\n".join([
    "[\x1b[1;31mWARN\x1b[0m] the \x1b[1mpantry\x1b[0m door is ajar",
    '{"log": "first\\tlarder\\tlamp is dim"}', "the\u00a0cellar\u00a0stairs\tcreak",
    "it said “attic window” twice", "C:\\temp\\new holds the broom"])}


def issue(id, title, body, project="acme/vm", **keys):
    return {"id": id, "project": project, "title": title, "body": body,
            "url": f"https://forge.example/{id.replace('#', '/issues/')}",
            "created_at": "2024-05-01T10:00:00Z", **keys}


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    bot = Bot(tmp_path_factory.mktemp("search"))
    bot.configure("")
    bot.run("import", bot.write_history([
        *(issue(id, f"Trouble {id[-2:]}: it stops", log) for id, log in LOGS.items()),
        issue("acme/vm#120368", "Trouble 68: it stops again", "Unlike #20368, it is slow."),
        *(issue(f"acme/vm#{100 + n}", f"Shelf {n} falls", crash(f"Shelf{chr(65 + n)}x"),
                project="acme/tools" if n < 4 else "acme/vm", comments=[RETRY, NOISE] * (n == 22))
          for n in range(23))]))
    url = bot.serve()

    def ask(text, page_name="search", **query):
        key = "q" if page_name == "search" else "id"
        status, answer = call(url, f"/api/{page_name}?{urlencode({key: text, **query})}")
        assert status == 200, answer
        return answer
    yield ask
    bot.close()


def ids(entries):
    return [entry["id"] for entry in entries]


def test_each_line_of_a_stored_log_finds_its_failure(search):
    lines = [(id, line) for id, log in LOGS.items() for line in log.splitlines()
             if not line.startswith(("-", "Unhandled", "Program"))]
    for id, line in lines + [("acme/vm#7", "nullreference basket")]:
        assert ids(search(line)["failures"]) == ids(search(id, "report")["failures"]), line


def test_a_line_outside_the_signature_is_found_in_a_comment(search):
    (failure,) = search("Retrying the shelves, attempt 3")["failures"]
    assert failure["by_text"] and "ShelfWxTable" in failure["summary"]
    assert search("Retrying the shelves, attempt 3", project="acme/tools")["failures"] == []
    assert search("Retrying the shelves, later")["failures"] == []


@pytest.mark.parametrize("line", [
    "“Retrying the shelves”", "trying the shelves, attem", "RETRYING THE Shelves",
    "[WARN] the pantry door is ajar", "\x1b[1mpantry\x1b[0m door", "larder lamp",
    '"cellar stairs creak"', "attic window", "said “attic window” twice", "temp broom"])
def test_a_line_is_found_as_a_person_would_copy_it(search, line):
    (failure,) = search(line)["failures"]
    assert failure["by_text"] and "ShelfWxTable" in failure["summary"]


@pytest.mark.parametrize("id, line", [
    ("acme/vm#20368", "[2025-01-02T03:04:05.678Z] \tat org.shop.Till.open(Till.java:51)"),
    ("acme/vm#7", "at Shop.Basket`1[T].Weigh (System.String code) [0x0002f] in <77aa01b3>:0"),
    ("SHOP-12", "#4  0x00005599aabb in ledger_seal (book=0x71, page=9) at src/ledger.c:80"),
    ("acme/vm#9", "cmdLineTester_pltest_3")])
def test_the_same_line_from_another_run_finds_it_too(search, id, line):
    assert ids(search(line)["failures"]) == ids(search(id, "report")["failures"])


@pytest.mark.parametrize("text", ["at org.shop.Till.shut(Till.java:45)", '"failed StopThreadTest"',
                                  "basket StopThreadTest", '"', "(((", "%"])
def test_what_no_failure_has_finds_none(search, text):
    assert search(text)["failures"] == []


@pytest.mark.parametrize("text, id", [
    ("20368", "acme/vm#20368"), ("#20368", "acme/vm#20368"), ("vm#20368", "acme/vm#20368"),
    (" acme/vm#20368 ", "acme/vm#20368"), ("shop-12", "SHOP-12"), ("#12", "SHOP-12"),
    ("https://forge.example/acme/vm/issues/20368#issuecomment-4", "acme/vm#20368"),
    ("trouble 68: it stops", "acme/vm#20368")])
def test_a_report_is_found_by_its_number_id_address_or_title(search, text, id):
    assert ids(search(text)["reports"]) == [id]


def test_many_results_have_a_count_pages_and_filters(search):
    pages = [search("Cache::refill", page=number) for number in (1, 2, 3)]
    assert [(page["count"], len(page["failures"]), page["more"]) for page in pages] == [
        (23, 10, True), (23, 10, True), (23, 3, False)]
    assert len({id for page in pages for id in ids(page["failures"])}) == 23
    assert search("Cache::refill", project="acme/tools")["count"] == 4
    assert search("Cache::refill", state="regressed")["count"] == 0
    titles = search("falls shelf", title_page=3)
    assert (titles["title_pages"]["count"], len(titles["titles"])) == (23, 3)
    assert len({id for page in (1, 2, 3)
                for id in ids(search("falls shelf", title_page=page)["titles"])}) == 23


def serve(bot, reports):
    bot.configure("")
    bot.run("import", bot.write_history(reports))
    bot.serve()
    return lambda page, **query: call(bot.url, f"{page}?{urlencode(query)}")[1]


def trace(name, message="it broke"):
    return f"java.lang.{name}Exception: {message}\n\tat org.shop.{name}.open({name}.java:45)"


def test_a_better_match_in_another_project_hides_nothing(bot):
    line = "Oops org.shop.Till.open(int)"
    ask = serve(bot, [issue("acme/vm#1", "One", trace("Safe", f"see {line}")),
                      issue("acme/tools#2", "Two", trace("Till"), project="acme/tools")])
    (failure,) = ask("/api/search", q=line, project="acme/tools")["failures"]
    assert "TillException" in failure["summary"]


def test_results_are_ordered_and_filtered_by_the_numbers_shown(bot):
    ask = serve(bot, [
        issue("acme/vm#1", "One", trace("Till", "drawer 77 is stuck"),
              created_at="2024-01-01T10:00:00Z"),
        *(issue(f"acme/vm#{n}", "More", trace("Till", f"drawer {n} is stuck")) for n in (2, 3)),
        *(issue(f"acme/vm#{n}", "Other", trace("Safe", "no drawer 77 here")) for n in (4, 5))])
    for period in {}, {"days": 7}:
        found = ask("/api/search", q='"drawer 77"', **period)["failures"]
        assert [failure["total"] for failure in found] == [3, 2]
    assert '<option value="total" selected>' in ask("/search", q="drawer")


def test_a_search_says_when_it_left_text_unread(bot):
    ask = serve(bot, (issue(f"acme/vm#{n}", "Stop", "Sweeping the floor\n" + trace("Till"))
                      for n in range(1001)))
    page = ask("/search", q="Sweeping the floor")
    assert "TillException" in page and "only the newest 1,000 were read" in page
    assert ask("/api/search", q="Mopping the floor")["text_limit"] == 0
