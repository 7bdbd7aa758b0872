"""What the Jira plugin reads."""
import pytest

from crashes import LOOPS, MARKING, crash, site, top_frames
from jira_stand_in import named
from loopback import LOGIN_PAGE, SERVER_ERROR, Reply, basic

DAY = 86400


def sync(bot):
    bot.run("sync")
    return bot.reports()


def test_reads_an_issue_with_its_outcome(bot, jira):
    issue = jira.file("JDK-8300001", "Crash in marking", f"{{noformat}}\n{crash()}{{noformat}}",
                      customfield_10008={"name": "gc"}, assignee={"name": "gc-dev"},
                      versions=named("21"), labels=["gc-g1"]).resolve("Fixed", "23")
    issue.comment("Pushed.", "roboduke")
    issue.comment("Seen by a customer.", visibility={"type": "group", "value": "staff"})
    issue.attach("hs_err_pid9.log", crash(LOOPS))
    issue.attach("screenshot.png", b"\x89PNG")
    repeat = jira.file("JDK-8300002", "Again", customfield_10008="runtime").resolve("Duplicate")
    repeat.link("Duplicate", issue)
    jira.file("JDK-8300003", "Planned", fixVersions=named("27"))
    jira.file("JDK-8300004", "Unclear", security={"name": "Staff"}).resolve("Cannot Reproduce")
    jira.file("JDK-8300005", "Elsewhere", component="tools")
    jira.file("JDK-8300006", "Long ago", age=40 * DAY)
    bot.configure(jira.section("history_days = 30",
                               "project = JDK AND component = hotspot order by created DESC"))

    fixed, duplicate, planned, unclear = [report for _, report in sorted(sync(bot).items())]
    assert {key: fixed[key] for key in ("id", "project", "url", "components", "assignees", "labels",
                                        "versions", "fix_versions", "resolution")} == {
        "id": "JDK-8300001", "project": "JDK", "url": f"{jira.url}browse/JDK-8300001",
        "components": ["hotspot/gc"], "assignees": ["gc-dev"], "labels": ["gc-g1"],
        "versions": ["21"], "fix_versions": ["23"], "resolution": "fixed"}
    assert top_frames(fixed) == [site(MARKING)]
    assert [top_frames(part) for part in fixed["attachments"]] == [[site(LOOPS)]]
    assert [(part.get("bot"), part.get("private")) for part in fixed["comments"]] == [
        (True, None), (None, True)]
    assert "duplicate_of" not in fixed
    assert duplicate["duplicate_of"] == fixed["id"]
    assert duplicate["components"] == ["hotspot/runtime"]
    assert "closed_at" not in planned and "fix_versions" not in planned
    assert (unclear["resolution"], unclear["private"]) == ("rejected", True)


def test_another_servers_custom_field_is_no_subcomponent(bot, jira):
    jira.file("HDFS-1", "Slow", component="namenode", customfield_10008="HDFS-9",
              customfield_7={"value": "edits"})
    bot.configure(jira.section(jql="project = HDFS"))
    assert sync(bot)["HDFS-1"]["components"] == ["namenode"]
    bot.configure(jira.section('subcomponent_field = "customfield_7"', "component = namenode"))
    assert sync(bot)["HDFS-1"]["components"] == ["namenode/edits"]


def test_backports_fold_into_their_main_issue(bot, jira):
    main = jira.file("JDK-8300001", "Crash", age=9 * DAY).resolve("Fixed", "23")
    main.backport("JDK-8300002", "21.0.5", age=400 * DAY)
    main.backport("JDK-8300003", "11.0.25", "Won't Fix", age=2 * DAY)
    pending = main.backport("JDK-8300004", "17.0.13", None, age=DAY)
    bot.configure(jira.section("history_days = 30"))
    reports = sync(bot)
    assert list(reports) == [main.key]
    assert reports[main.key]["fix_versions"] == ["23", "21.0.5"]

    pending.resolve("Fixed", "17.0.13").touch()
    assert sync(bot)[main.key]["fix_versions"] == ["23", "21.0.5", "17.0.13"]


@pytest.mark.parametrize("cloud", [False, True], ids=["server", "cloud"])
def test_paging_loses_nothing_while_issues_change(bot, jira, cloud):
    jira.cloud, jira.page_limit = cloud, 5
    issues = [jira.file(f"JDK-83000{number:02}", "Issue", age=DAY - number) for number in range(30)]
    for issue in issues[15:28]:
        issue.updated = issues[15].updated
    for number in range(45):
        issues[20].comment(f"Remark {number}")
    early = iter(issues[:4])
    jira.after_search = lambda: next(early, issues[0]).touch()
    bot.configure(jira.section())
    reports = sync(bot)
    assert set(reports) == {issue.key for issue in issues}
    assert len(reports[issues[20].key]["comments"]) == 45


def test_follows_edits_deletions_and_moves(bot, jira):
    issue = jira.file("JDK-8300001", "Crash", "First words").resolve("Incomplete")
    kept, removed = issue.comment("Kept"), issue.comment("A password")
    issue.attach("hs_err_pid9.log", crash())
    bot.configure(jira.section(jql="component = hotspot"))
    bot.run("sync")

    issue.comments.remove(removed)
    issue.fields.update(description=None, resolution=None, resolutiondate=None)
    issue.key = "CODETOOLS-7900001"
    issue.touch()
    [report] = sync(bot).values()
    assert report["id"] == issue.key
    assert not {"body", "closed_at", "resolution"} & set(report)
    assert [comment["id"] for comment in report["comments"]] == [kept["id"]]
    assert len(report["attachments"]) == len(jira.calls_to("attachment")) == 1


def test_deleted_and_hidden_issues_leave_the_store(bot, jira):
    issues = [jira.file(f"JDK-8300{number:03}", f"Secret{number:03}", age=DAY - number)
              for number in range(120)]
    deleted, hidden, unindexed, moved = issues[3], issues[60], issues[61], issues[119]
    bot.configure(jira.section())
    bot.run("sync")
    jira.issues.remove(deleted)
    hidden.hidden, unindexed.indexed = True, False
    moved.fields["components"] = []
    assert len(sync(bot)) == len(issues) and not jira.calls_to("issue/")

    bot.configure(jira.section("audit_seconds = 0"))
    assert {issue.key for issue in issues} - set(sync(bot)) == {deleted.key, hidden.key}
    assert len(jira.calls_to("issue/")) == 3
    stored = bot.database.read_bytes()
    assert b"Secret004" in stored and b"Secret003" not in stored

    hidden.hidden = False
    hidden.updated += 2 * DAY
    assert hidden.key in sync(bot)

    for issue in issues:
        issue.hidden = True
    assert bot.run("sync").stderr.count("check the permissions") == 1
    assert len(bot.reports()) == len(issues) - 1


def test_bad_replies_lose_nothing(bot, jira):
    issue = jira.file("JDK-8300001", "Cut emoji \ud83d", "Holds \x00 and \\ud83d")
    issue.attach("hs_err_pid9.log", crash())
    jira.file("not a key", "Malformed")
    bot.configure(jira.section(jql="component = hotspot"))
    jira.faults = {"search": LOGIN_PAGE}
    log = bot.run("sync", status=1).stderr
    assert log.count(f"{jira.url}rest/api/2/search") == 1 and "login page" in log

    jira.faults = {"attachment": SERVER_ERROR}
    log = bot.run("sync").stderr
    assert log.count("hs_err_pid9.log") == log.count("not a key") == 1
    [report] = bot.reports().values()
    assert report["title"] == "Cut emoji \ufffd" and report["body"].endswith(" and \\ud83d")

    jira.faults = {}
    assert top_frames(sync(bot)[issue.key]["attachments"][0]) == [site(MARKING)]


def test_check_tries_the_query_and_the_credentials(bot, jira):
    jira.file("JDK-8300001", "Crash")
    bot.configure(jira.section('token_env = "JIRA"'), JIRA="jira-stand-in-token")
    assert "the query finds 1 issue" in bot.run("check").stdout
    assert jira.calls[-1].headers["authorization"] == "Bearer jira-stand-in-token"

    bot.configure(jira.section('user = "me"\n token_env = "JIRA"', "projekt = JDK"))
    result = bot.run("check", status=1)
    assert "Error in the JQL Query" in result.stdout + result.stderr
    assert jira.calls[-1].headers["authorization"] == basic("me", "jira-stand-in-token")

    bot.configure(jira.section(jql="ORDER BY key"))
    assert "jql must say which issues" in bot.run("check", status=1).stderr


def test_a_rate_limit_is_obeyed(bot, jira):
    jira.faults = {"search": Reply(status=429, headers={"Retry-After": "900"})}
    bot.configure(jira.section())
    bot.serve()
    bot.wait_for_log("900.*429|429.*900")
    assert len(jira.calls) == 1


def test_triage_of_a_backport_is_that_of_its_main_issue(bot, jira):
    jira.file("JDK-8300001", "Crash", crash()).backport("JDK-8300002", "21.0.5")
    bot.configure(jira.section())
    [triage] = bot.json_lines("triage", "--json", f"{jira.url}browse/JDK-8300002?page=all")
    assert (triage["id"], top_frames(triage)) == ("JDK-8300001", [site(MARKING)])
    assert "no such issue" in bot.run("triage", f"{jira.url}browse/JDK-1", status=1).stderr
    assert {call.method for call in jira.calls} == {"GET"}


@pytest.mark.parametrize("named_in_header", [True, False])
def test_an_expired_token_deletes_nothing(bot, jira, named_in_header):
    jira.cloud, jira.token, jira.names_failed_logins = True, "good-until-today", named_in_header
    keys = {jira.file(f"JDK-830000{number}", "Crash").key for number in range(3)}
    bot.configure(jira.section('token_env = "JIRA"\n audit_seconds = 0'), JIRA=jira.token)
    assert set(sync(bot)) == keys

    jira.token = "its-successor"
    for command in "check", "sync":
        assert "the token was not accepted" in bot.run(command, status=1).stderr
    assert set(bot.reports()) == keys


def test_a_lost_project_or_security_level_deletes_nothing(bot, jira):
    jira.cloud = True
    stays, deleted = jira.file("JDK-1", "Stays"), jira.file("JDK-2", "Goes")
    lost = [jira.file("JDK-3", "Embargoed", security={"name": "Staff"}),
            jira.file("CODETOOLS-1", "Elsewhere")]
    bot.configure(jira.section("audit_seconds = 0", "component = hotspot"))
    bot.run("sync")
    jira.issues.remove(deleted)
    for issue in lost:
        issue.hidden = True
    assert "2 of the stored issues cannot be read" in bot.run("sync").stderr
    assert set(bot.reports()) == {issue.key for issue in [stays, *lost]}


def test_cloud_serves_attachments_with_no_further_host(bot, jira):
    jira.cloud = True
    jira.file("JDK-8300001", "Crash").attach("hs_err_pid9.log", crash())
    bot.configure(jira.section())
    assert top_frames(sync(bot)["JDK-8300001"]["attachments"][0]) == [site(MARKING)]


def test_allowing_a_host_later_brings_its_attachments(bot, jira):
    jira.file("JDK-8300001", "Crash", age=DAY).attach("hs_err_pid9.log", "")
    jira.file("JDK-8300002", "Newer")
    storage = jira.url.replace("127.0.0.1", "storage.localhost")
    jira.files["stored"] = crash()
    jira.faults = {"attachment": Reply(status=302, headers={"Location": storage + "stored"})}
    bot.configure(jira.section())
    assert "is not a configured host" in bot.run("sync").stderr
    bot.configure(jira.section(f'attachment_hosts = {{"{storage}"}}'))
    assert top_frames(sync(bot)["JDK-8300001"]["attachments"][0]) == [site(MARKING)]


def test_a_scoped_token_goes_to_the_gateway_and_links_go_to_the_site(bot, jira):
    jira.cloud, jira.token, jira.gateway = True, "scoped-token", "ex/jira/cloud-id/"
    jira.file("JDK-8300001", "Crash").attach("hs_err_pid9.log", crash())
    bot.configure(jira.section(f'token_env = "JIRA"\n api_url = "{jira.url}{jira.gateway}"'),
                  JIRA=jira.token)
    report = sync(bot)["JDK-8300001"]
    assert report["url"] == f"{jira.url}browse/JDK-8300001"
    assert top_frames(report["attachments"][0]) == [site(MARKING)]
    assert bot.json_lines("triage", "--json", report["url"])[0]["id"] == report["id"]
    assert all(call.path.startswith(jira.gateway) for call in jira.calls)
