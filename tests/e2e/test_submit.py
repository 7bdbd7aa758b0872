"""Runs from any CI, through `crashmatch submit` and POST /api/builds."""
import gzip
import itertools
import re
import socket
from urllib.parse import urlsplit

from crashes import LOOPS, MARKING, console, crash, site, top_frames
from github_fixture import bot_comments
from harness import PATIENCE, call, wait_for

SECTION = 'submit "azure" {\n project = "acme/vm"\n token_env = "SUBMIT"\n}\n'
JUNIT = """<?xml version="1.0"?>
<testsuite name="pool"><testcase classname="org.acme.PoolTest" name="drains">
<failure message="expected 1, was 0">java.lang.AssertionError: expected 1, was 0
\tat org.acme.PoolTest.drains(PoolTest.java:9)</failure></testcase></testsuite>
"""


def submit(bot, *arguments, **options):
    return bot.run("submit", "--server", bot.url, "--job", "linux", *arguments, **options)


def write(bot, name, content):
    (bot.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def test_a_run_is_stored_with_its_logs_and_gets_its_triage(bot):
    bot.configure("")
    bot.run("import", bot.write_history([{
        "id": "acme/vm#12", "project": "acme/vm", "title": "Crash in marking", "body": crash(),
        "url": "https://example.org/acme/vm/issues/12", "created_at": "2024-05-01T12:00:00Z"}]))
    bot.serve()
    files = [write(bot, "build.log.gz", gzip.compress(console(crash(MARKING, 1)).encode())),
             write(bot, "résultats.xml", JUNIT)]
    run = ["--commit", "a1b2c3", "--branch", "refs/heads/main", "--pull-request", "341",
           "--url", "https://ci.example.org/7?job=linux&x=1", "--machine", "agent 1", *files]
    assert "https://example.org/acme/vm/issues/12" in submit(bot, *run).stdout
    [triage] = bot.json_lines("submit", "--server", bot.url, "--job", "linux", "--json", *run)
    assert triage["matches"][0]["id"] == "acme/vm#12"
    assert submit(bot, "--passed", "--attempt", "2", "--pull-request", "false", "--commit",
                  "a1b2c3").stdout == "The pass is recorded.\n"

    reports = bot.reports()
    failed = reports.pop(triage["id"])
    [passed] = [report for report in reports.values() if report.get("kind") == "build"]
    assert [failed[key] for key in ("project", "job", "branch", "pull_request", "machine")] == [
        "acme/vm", "linux", "main", "acme/vm#341", "agent 1"]
    assert top_frames(failed["attachments"][0]) == [site(MARKING), "org.acme.PoolTest.drains"]
    assert (passed["result"], passed["attempt"], passed["commit"]) == ("passed", 2, "a1b2c3")
    assert not {"pull_request", "attachments"} & set(passed)


def test_a_submitted_run_comments_on_its_pull_request(bot, github, repository):
    pull = repository.open_pull("Tune marking", ["gc/mark.cpp"])
    github.configure(bot, "post = true",
                     'submit "ci" {\n project = "acme/vm"\n comment_on_pull_requests = true\n}')
    bot.run("sync")
    bot.serve()
    run = ["--pull-request", pull, "--commit", "a1b2c3d", "--branch", "main"]
    submit(bot, *run, "-", stdin=console(crash()))
    [comment] = wait_for(lambda: bot_comments(repository, pull), "the comment")
    assert site(MARKING) in comment
    submit(bot, *run, "--passed", "--attempt", "2")
    wait_for(lambda: "All green" in bot_comments(repository, pull)[0], "the edit")


def test_a_passing_log_sharpens_the_guess_unless_it_is_a_pull_requests(bot):
    bot.configure("")
    bot.serve()
    usual = "+ ./audit.sh\nerror: the ledger of the spare shard does not open\nClosing\n"
    failing = usual + "error: the accounts are off by a penny ##vso[task.complete]\n"
    submit(bot, "--passed", "--pull-request", "5", "-", stdin=usual)
    assert "spare shard" in submit(bot, "-", stdin=failing).stdout
    submit(bot, "--passed", "-", stdin=usual)
    output = submit(bot, "-", stdin=failing).stdout
    assert "off by a penny" in output and "##vso[" not in output
    assert "no cause was found" in submit(bot).stdout


def test_the_token_sends_runs_of_its_project_and_does_nothing_else(bot):
    bot.configure(f'hooks_listen = "127.0.0.1:0"\n{SECTION}', SUBMIT="submit-only-token")
    bot.serve()
    public = re.search(r"taking webhooks at (http://[^/]+)", bot.log).group(1)
    assert "set CRASHMATCH_TOKEN" in submit(bot, status=1).stderr
    bot.environment["CRASHMATCH_TOKEN"] = "submit-only-token"
    bot.run("submit", "--server", public + "/", "--job", "linux")
    assert "only runs of acme/vm" in submit(bot, "--project", "acme/other", status=1).stderr
    assert "not one of acme/vm" in submit(bot, "--pull-request", "acme/other#1", status=1).stderr
    [report] = bot.reports().values()
    assert (report["source"], report["project"]) == ("azure", "acme/vm")

    remote = {"Authorization": "Bearer submit-only-token", "X-Forwarded-For": "proxy"}
    assert call(bot.url, "/api/inbox", headers=remote)[0] == 401
    assert call(bot.url, "/api/triage", {"title": "x"}, remote)[0] == 401


def test_bad_runs_are_refused_by_name(bot):
    bot.configure('hooks_listen = "127.0.0.1:0"')
    bot.serve()
    for query, cause in [("", "job is needed"), ("job=a&result=red", "failed or passed"),
                         ("job=a%0Ab", "job must be one line"), ("job=a&attempt=0", "from 1"),
                         ("job=a&url=javascript:x", "http or https"),
                         ("job=a&created_at=2026-13-45", "ISO 8601"),
                         ("job=a&comit=1", 'no parameter "comit"')]:
        status, answer = call(bot.url, f"/api/builds?{query}", "log")
        assert status == 400 and cause in answer["error"], query
    public = re.search(r"taking webhooks at (http://[^/]+)", bot.log).group(1)
    assert call(public, "/api/builds?job=a", "log")[0] == 401
    assert call(bot.url, "/api/builds?job=a", "log", {"Origin": "https://example.org"})[0] == 401
    assert "absent.log: No such file" in submit(bot, "absent.log", status=1).stderr
    assert "not both" in submit(bot, "--passed", "--failed", status=2).stderr
    assert bot.reports() == {}
    assert "binary file" in submit(bot, write(bot, "core", bytes(range(256)) * 20)).stderr
    bot.stop()
    assert "nothing answers there" in submit(bot, status=1).stderr


def test_a_long_log_is_streamed_and_an_unfinished_one_is_not_stored(bot):
    bot.configure("")
    address = "127.0.0.1", urlsplit(bot.serve()).port
    block = b"compiling one more unit of the virtual machine\n" * 20000
    cut, stalled = socket.create_connection(address), socket.create_connection(address)
    for connection in cut, stalled:
        connection.sendall(b"POST /api/builds?job=unfinished HTTP/1.1\r\nHost: localhost\r\n"
                           b"Content-Length: 9000000\r\n\r\n" + block)
    cut.close()
    body = itertools.chain(itertools.repeat(block, 30), [crash(LOOPS).encode()])
    status, triage = call(bot.url, "/api/builds?job=long", body, encode_chunked=True)
    assert (status, top_frames(triage)) == (200, [site(LOOPS)])
    with stalled:
        bot.process.terminate()
        bot.process.wait(PATIENCE)
        bot.stop()
    assert [report["job"] for report in bot.reports().values()] == ["long"]
