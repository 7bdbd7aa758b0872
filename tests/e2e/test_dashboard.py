"""The dashboard in a browser: one bot on the sample project, some builds, and a hostile report."""
import json
import time
from urllib.parse import quote, urlencode

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from browser import Site, emulate, start_browser
from github_fixture import Answer, GitHub, await_comment, crash, sample_history, timestamp
from harness import Bot, call, wait_for
from loopback import NOT_FOUND, Reply
from mail_archives import section
from searched_logs import LOGS

MARKUP = ("<img src=x onerror=alert(1)><script>alert(2)</script>\"'></textarea></details>"
          "{{id}}[a](javascript:alert(3))&amp;")
FRAME = "Evil.<img>.run"
TRACE = (f"```\njava.lang.IllegalStateException: {MARKUP}\n\tat {FRAME}(Evil.java:1)\n"
         f"\tat org.evil.{'VeryLong' * 12}.call(Caller.java:2)\n```")
HOSTILE_ID = f"odd?&#/{MARKUP}"
PAGES = ["today", "inbox", "failures", "failure", "report", "duplicates", "search", "history",
         "accuracy", "sources"]


def days_ago(days):
    return timestamp(time.time() - days * 86400)


def history():
    yield {"id": HOSTILE_ID, "project": MARKUP, "title": MARKUP, "body": TRACE, "author": MARKUP,
           "url": "javascript:alert(4)", "created_at": days_ago(0.1), "components": [MARKUP]}
    yield {"kind": "build", "id": f"{MARKUP}/1", "project": MARKUP, "title": MARKUP, "body": TRACE,
           "created_at": days_ago(0.2), "job": MARKUP, "machine": MARKUP, "platform": MARKUP}
    for number, days in enumerate([40, 20, 4, 3, 2, 1, 1, 0.5]):
        yield {"kind": "build", "id": f"nightly/{number}", "project": "example/ci",
               "title": f"nightly {number}", "body": crash("Nightly", number), "private": True,
               "created_at": days_ago(days), "job": "nightly", "machine": f"host-{number % 2}",
               "platform": "linux-s390x" if number else "aix-ppc64"}
    for id, log in LOGS.items():
        yield {"id": id, "project": "acme/vm", "title": "It stops", "body": log,
               "created_at": days_ago(400)}
    for number in range(44):
        yield {"id": f"unlinked-{number}", "project": "acme/unlinked", "title": f"Wish {number}",
               "created_at": days_ago(500 - number)}


def open_hostile(site, page):
    fingerprint = site.api("report", id=HOSTILE_ID)["failure"]["fingerprint"]
    site.open(page, **{"failure": {"fingerprint": fingerprint}, "report": {"id": HOSTILE_ID},
                       "search": {"q": MARKUP}}.get(page, {}))


@pytest.fixture(scope="module")
def browser():
    with start_browser() as driver:
        yield driver


@pytest.fixture(autouse=True)
def quiet_console(browser):
    emulate(browser, 1280)
    yield
    assert browser.get_log("browser") == []


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    github, bot = GitHub(), Bot(tmp_path_factory.mktemp("dashboard"))
    github.limit = 5000
    try:
        repository = github.create(sample_history.NAME)
        sample_history.populate(repository)
        repository.open_issue(MARKUP, TRACE, at=days_ago(2))
        github.configure(bot, "post = true", github.section(repos=["example/absent"], name="gone"))
        bot.run("import", bot.write_history(history()))
        github.serve(bot)
        await_comment(repository, repository.open_issue(f"Again {MARKUP}", TRACE))
        site = Site(bot, browser, repository)
        wait_for(lambda: site.api("inbox")["reports"][0]["comment_state"] == "posted", "the post")
        wait_for(lambda: site.api("accuracy")["evaluation"], "the evaluation")
        wait_for(lambda: site.api("duplicates")["clusters"], "the comparison")
        tie = {"action": "tie", "report": f"{MARKUP}/1", "target": HOSTILE_ID}
        assert call(bot.url, "/api/act", urlencode(tie))[0] == 200
        yield site
    finally:
        bot.close()
        github.close()


@pytest.mark.parametrize("page", PAGES)
def test_markup_stays_text_and_the_page_fits_a_phone(site, page):
    emulate(site.browser, 360, dark=True)
    open_hostile(site, page)
    site.browser.execute_script("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert site.texts("main img, script, [onerror], [href^=javascript]") == []
    assert page == "sources" or MARKUP in site.texts("main")[0]
    assert site.browser.execute_script("return document.documentElement.scrollWidth") <= 360
    assert site.find("body").value_of_css_property("background-color") == "rgba(20, 22, 26, 1)"


def test_inbox_shows_the_comment_that_was_posted(site):
    repository = site.repository
    newest = site.api("inbox")["reports"][0]
    assert newest["comment"] == await_comment(repository, repository.last_number)
    site.open("inbox")
    assert site.texts(".report h2")[0] == f"Again {MARKUP}"
    assert site.texts(".report .tag")[0] == "Known"
    assert site.find(".report summary").text == "Comment, as posted"
    site.find(".report summary").click()
    assert site.find(".comment strong").text == "Same failure as"
    assert site.find(".comment a").get_attribute("href") == repository.page_of(
        repository.last_number - 1)
    assert site.find(".comment summary").text == "Signature"


def test_inbox_filters_and_pages(site):
    site.open("inbox")
    Select(site.find("[name=source]")).select_by_value("hub")
    Select(site.find("[name=verdict]")).select_by_value("new")
    site.follow(".filters button")
    first = site.texts(".report .facts span:first-child")
    site.follow("[rel=next]")
    second = site.texts(".report .facts span:first-child")
    assert len(first) == 25 and second and not set(first) & set(second)
    assert all(name.startswith("example/vm#") for name in first + second)
    assert "example/vm" not in site.texts(".report .facts span")
    assert set(site.texts(".report .tag")) == {"New"}
    assert site.texts("option:checked") == ["All", "hub", "New"]
    site.open("inbox", project=MARKUP)
    assert site.texts(".report h2") == [MARKUP] * 2
    site.follow(".report h2 a")
    assert site.browser.current_url.endswith(quote(HOSTILE_ID, safe=""))
    assert site.find("h1").text == MARKUP


def test_a_rising_failure_without_an_issue_leads_the_list(site):
    site.open("failures")
    assert site.texts(".failure:first-child .tag") == ["Rising", "No issue"]
    assert site.texts(".failure:first-child .count") == ["7 in 30 days"]
    assert len(site.texts(".failure:first-child rect")) == 30
    assert ", open: " in site.texts(".failure .match")[1]
    site.follow(".failure h3 a")
    assert site.texts("#platforms li") == ["linux-s390x7", "aix-ppc641"]
    assert site.texts("#machines li") == ["host-04", "host-14"]
    assert site.texts(".stack h3") == ["nightly 7", "nightly 0"]
    site.follow("#occurrences a[aria-label='Compare with nightly/3']")
    assert site.texts(".stack h3") == ["nightly 7", "nightly 3"]


def test_two_stacks_are_aligned_and_their_differences_marked(site):
    (one,), (other,) = (site.api("search", q=frame)["failures"]
                        for frame in ("clone_exit_test", "sink_stores"))
    site.open("failure", fingerprint=one["fingerprint"])
    site.find("[name=with]").clear()
    site.find("[name=with]").send_keys(other["issue"]["id"])
    site.follow("#stacks button")
    left, right = (site.texts(f".same td:nth-child({side}) span + span") for side in (1, 2))
    assert left and left == right
    differing = " ".join(site.texts(".differs"))
    assert "clone_exit_test" in differing and "sink_stores" in differing


def test_a_pasted_log_is_triaged_and_not_stored(site):
    stored = site.api("sources")["database"]["reports"]
    site.paste(sample_history.new_report()["body"])
    assert "is_loop_invariant" in site.texts("#signatures li")[0]
    assert site.find(".comment strong").text == "Same failure as"
    assert site.texts(".failure .count") == ["3 in 30 days"]
    site.paste(TRACE.strip("`\n"))
    assert MARKUP in site.texts(".ranked strong")[0] and site.texts("main img, script") == []
    assert site.api("sources")["database"]["reports"] == stored


def test_an_unknown_crash_is_called_so_and_the_form_keeps_it(site):
    log = crash("Unheard", fenced=False)
    site.paste(log)
    assert site.find("#result h2").text == "Not seen before"
    assert {"Project", "Area"} <= set(site.texts("#result dt"))
    assert "<1%" not in site.texts("#matches")[0]
    assert site.find("textarea").get_property("value").split() == log.split()


def test_a_log_of_five_megabytes_is_triaged(site):
    site.open("search")
    # A hidden field stands in for the text area, which would take seconds to lay the text out.
    site.browser.execute_script("""const field = document.createElement('input')
        Object.assign(field, {type: 'hidden', name: 'text',
                              value: ('.'.repeat(999) + '\\n').repeat(5000) + arguments[0]})
        document.querySelector('textarea').replaceWith(field)""", crash("Nightly", 9, fenced=False))
    site.follow("form[method=post] button")
    assert site.find("#result h2").text == "Seen before"
    assert "too long to show again" in site.texts("form[method=post] label")[0]


@pytest.mark.parametrize("id, line", [
    ("acme/vm#20368", "at org.shop.Till.open(Till.java:45)"),
    ("acme/vm#20368", "java.lang.RuntimeException: StopThreadTest failed!"),
    ("acme/vm#20368", '"StopThreadTest failed"'), ("acme/vm#8", "vmState=0x000501ff"),
    ("acme/vm#9", "cmdLineTester_pltest_0")])
def test_a_line_of_a_stored_log_finds_its_failure(site, id, line):
    site.open("search", q=line)
    assert site.texts(".failure h3") == [site.api("report", id=id)["failure"]["summary"]]


def test_many_results_have_a_count_and_pages(site):
    site.open("search", q="e")
    first = site.texts(".failure h3")
    count = site.api("search", q="e")["count"]
    assert site.find("#failures h2").text == f"{count} failures" and count > len(first) == 10
    site.follow("#failures [rel=next]")
    second = site.texts(".failure h3")
    assert second and not set(first) & set(second)


def test_a_build_leads_from_today_to_its_failure(site):
    site.open("")
    assert site.find("h1").text == "Today"
    assert site.texts(".morning h2")[0].startswith("New")
    assert "host-1 (1)" in site.texts(".red")[0]
    site.follow(".red h3 a")
    assert "NightlyTable" in site.find("h1").text and site.texts(".axis span") == ["3", "0"]


def test_failures_are_filtered_by_a_form(site):
    site.open("failures")
    for name, value in ("project", "example/ci"), ("state", "unowned"), ("trend", "rising"):
        Select(site.find(f"[name={name}]")).select_by_value(value)
    site.find("[name=days]").send_keys("60")
    site.follow(".filters button")
    assert site.texts(".failure .count") == ["8 in 60 days"]


def test_a_report_shows_what_people_decided_beside_the_guess(site):
    marked = next(report for report in site.api("inbox", verdict="known")["reports"]
                  if report["people"]["duplicate_of"])
    site.open("search", q=marked["id"].partition("#")[2])
    site.follow("#reports a")
    assert site.find(".heading .tag").text == "Duplicate"
    assert site.texts("#decided thead th") == ["People decided", "The bot guessed"]
    site.follow("#decided td a")
    assert site.find("h1").text == marked["people"]["duplicate_of"]["title"]


def test_a_posted_comment_stays_as_it_was_when_its_original_is_renamed(site):
    repository = site.repository
    posted = await_comment(repository, repository.last_number)
    original = f"{repository.name}#{repository.last_number - 1}"
    for title in "Renamed", MARKUP:
        repository.edit_issue(repository.last_number - 1, title=title)
        wait_for(lambda: site.api("report", id=original)["title"] == title, "the new title")
        assert site.api("inbox")["reports"][0]["comment"] == posted


def test_a_wrong_address_is_a_page(site):
    site.open("no/such/page")
    assert site.find("h1").text == "Not found"
    assert len(site.browser.get_log("browser")) == 1
    site.follow("main a")
    assert site.find("h1").text == "Today"


def test_a_search_needs_only_the_keyboard(site):
    def press(*keys):
        ActionChains(site.browser).send_keys(*keys).perform()

    site.open("inbox")
    site.leave_by(lambda: press(*[Keys.TAB] * 6, Keys.ENTER))
    press(Keys.TAB)
    skip = site.browser.switch_to.active_element
    assert skip.text == "Skip to the content" and skip.rect["y"] >= 0
    site.leave_by(lambda: press(Keys.ENTER, Keys.TAB, "drain_global", Keys.ENTER))
    (failure,) = site.texts(".failure h3")
    assert "G1MarkStack::pop_chunk" in failure


def test_accuracy_is_what_evaluate_prints(site):
    printed = json.loads(site.bot.run("evaluate", "--json").stdout)
    assert site.api("accuracy")["evaluation"] == printed
    site.open("accuracy")
    overall = printed["overall"]
    assert f"of {overall['judged']} issues" in site.find("#overall").text
    bins = [each for topic in ("duplicates", "components", "assignees")
            for each in overall[topic]["calibration"]["bins"] if each["count"]]
    assert len(site.texts(".calibration circle")) == len(bins) > 0
    (unlinked,) = (each for each in site.texts("details") if each.startswith("acme/unlinked"))
    assert unlinked.count("Nothing to check against") == 4 and "0 of" not in unlinked


def test_sources_show_the_one_that_fails(site):
    wait_for(lambda: site.api("sources")["sources"][0]["error"], "the failed poll")
    site.open("sources")
    assert site.texts(".source h2") == ["gone github Failing Dry run", "hub github Posting"]
    assert "requests left" in site.texts(".source")[1]
    assert "example/absent" in site.find(".source .bad").text
    assert site.find("nav .alarm").is_displayed()


def test_each_kind_of_trouble_says_what_to_change(browser, bot, jenkins, jira, pipermail):
    def problems():
        return [len(source["problems"]) for source in troubled.api("sources")["sources"]]
    job = jenkins.job("Test_gc")
    job.build(console=crash("Known", fenced=False), age=3600)
    posting = jenkins.section('jobs = {"Test_*", "Tset_*"}\n post = true\n poll_seconds = 1')
    bot.configure(posting)
    bot.run("sync")
    jenkins.faults = {"submitDescription": Reply(status=403)}
    job.build(console=crash("Known", 1, fenced=False))
    pipermail.faults = {"": NOT_FOUND}
    jira.faults = {"": Reply(status=429, headers={"Retry-After": "900"})}
    bot.configure(posting + section(pipermail.url) + jira.section())
    bot.serve()
    troubled = Site(bot, browser)
    wait_for(lambda: sorted(problems()) == [1, 1, 2], "each problem")
    troubled.open("sources")
    shown = {text.split()[0]: text for text in troubled.texts(".source")}
    for name, advice in [("nightly", 'fits "Tset_*"; change `jobs`'),
                         ("nightly", "give the bot's account Run/Update"),
                         ("gc-dev", "check archive"), ("jbs", "no more requests")]:
        assert advice in shown[name]
    assert troubled.texts(".tag.hot") == ["Failing"] * 3 and troubled.texts(".tag.calm") == []
    assert len(troubled.texts(".bad time")) == 4
    jenkins.faults = {}
    job.build(console=crash("Known", 2, fenced=False))
    wait_for(lambda: problems() == [1, 1, 1], "a post that works")


def test_a_rejected_token_shows_in_the_empty_inbox(browser, bot, github, repository):
    github.fault("", Answer(401, {"message": "Bad credentials"}), times=-1)
    github.configure(bot, "post = true")
    bot.serve()
    refused = Site(bot, browser)
    wait_for(lambda: refused.api("sources")["sources"][0]["failing_since"], "the refusal")
    refused.open("inbox")
    (text,) = refused.texts("main")
    assert "hub is failing" in text and "reading its sources" not in text


def test_an_empty_database_says_what_to_do(browser, bot):
    bot.configure("")
    bot.serve()
    empty = Site(bot, browser)
    wait_for(lambda: empty.api("accuracy")["evaluation"], "the evaluation")
    for page, words in [("inbox", "crashmatch serve OWNER/REPO"), ("failures", "No failures yet"),
                        ("today", "crashmatch submit"), ("history", "No decisions yet"),
                        ("sources", "crashmatch import"), ("accuracy", "Too little data")]:
        empty.open(page)
        assert words in empty.find("main").text
    empty.paste(crash("First"))
    assert "No earlier report is like it." in empty.find("main").text


def test_a_browser_signs_in_with_the_token(browser, bot):
    bot.configure('api_token_env = "TOKEN"', listen="0.0.0.0:0", TOKEN="open-sesame")
    browser.get(bot.serve().replace("0.0.0.0", "anyone:open-sesame@127.0.0.1"))
    assert browser.find_element(By.TAG_NAME, "h1").text == "Inbox"
    assert browser.find_element(By.TAG_NAME, "nav").value_of_css_property("display") == "flex"
