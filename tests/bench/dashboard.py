#!/usr/bin/python3
"""Times each page of the dashboard on a large history: at rest, and while the index is rebuilt and
webhooks pour in. The baseline is the same page on a small history.

It needs an optimised build (meson setup build && ninja -C build) and an idle machine. It exits
with 1 if a page's slowest answer is over the budget.
"""
import argparse
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import median
from urllib.parse import urlencode, urlsplit

from bot_process import BotProcess, wait_until
from measure import Server, run, serving
from webhooks import WebhooksOnly, flood, new_issue

ROOT = Path(__file__).resolve().parents[2]
BUDGET_SECONDS = 0.2
SMALL = 1000
WEBHOOKS_PER_SECOND = 200

Requests = dict[str, tuple[str, str | None]]
Times = dict[str, list[float]]


def requests_for(server: Server) -> Requests:
    """Each page, and the filters and searches that must read the most."""
    failure = server.api("failures?sort=total")["failures"][0]
    address = "failure?" + urlencode({"id": failure["id"]})
    stack = server.api(address)["stacks"][0]
    frame = stack["frames"][0]["name"] if stack["frames"] else failure["summary"]
    issue = next(entry for entry in server.api("inbox?verdict=known")["reports"]
                 if entry["kind"] == "issue" and entry["failure"])
    report = "report?" + urlencode({"id": issue["id"]})
    project = urlencode({"project": issue["project"]})
    return {
        "The style sheet, which reads nothing": ("/style.css", None),
        "Today": ("/today", None),
        "Inbox": ("/inbox", None),
        "Inbox, a filter that nothing fits": ("/inbox?verdict=new&source=none", None),
        "Report": (f"/{report}", None),
        "Failures": ("/failures", None),
        "Failures of one project with no open issue": (f"/failures?state=unowned&{project}", None),
        "The commonest failure": (f"/{address}", None),
        "Search for a frame": ("/search?" + urlencode({"q": frame}), None),
        "Search for one letter": ("/search?q=e", None),
        "Search for a line that nothing has": ("/search?q=at+no.Such.frame(Such.java:1)", None),
        "Paste a log": ("/search", urlencode({"text": server.api(report)["body"]})),
        "History": ("/history", None),
        "Sources": ("/sources", None),
    }


def seconds_for(server: Server, address: str, form: str | None) -> float:
    start = time.perf_counter()
    server.fetch(address, form)
    return time.perf_counter() - start


def await_survey(server: Server, page: str) -> None:
    while (survey := server.api(page))["running"]:
        time.sleep(0.5)
    if survey["problem"]:
        sys.exit(f"{page} failed: {survey['problem']}")


def time_at_rest(options: argparse.Namespace, folder: Path) -> tuple[Requests, Times]:
    with serving(options.build / "crashmatch", folder) as server:
        requests = requests_for(server)
        times = {name: [seconds_for(server, *request) for _ in range(options.repeats)]
                 for name, request in requests.items()}
        surveys = ["accuracy", "duplicates"] if options.surveys else []
        for page in surveys:
            server.api(page)  # They run side by side.
        for page in surveys:
            await_survey(server, page)
        for page in surveys:
            times[page.title()] = [seconds_for(server, f"/{page}", None)
                                   for _ in range(options.repeats)]
        return requests, times


def time_under_load(options: argparse.Namespace, database: Path, requests: Requests) -> Times:
    """Starts on a copy with no index, and asks for the pages in turn until the webhooks end."""
    github, random = WebhooksOnly(), Random(1)
    repository = github.create("example/flood")
    webhooks = [new_issue(repository, random)[1]
                for _ in range(WEBHOOKS_PER_SECOND * options.seconds)]
    times: Times = {name: [] for name in requests}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as sender:
        shutil.copy(database, folder)
        bot = BotProcess(options.build / "crashmatch", Path(folder), github.api, repository.name)
        try:
            if not wait_until(lambda: "listening on" in bot.log(), 60):
                sys.exit(bot.log())
            server = Server(bot.process, urlsplit(bot.hook).netloc)
            flooding = sender.submit(flood, bot.hook, webhooks, WEBHOOKS_PER_SECOND)
            while not flooding.done():
                for name, request in requests.items():
                    times[name].append(seconds_for(server, *request))
            if any(status != 202 for status, _ in flooding.result()):
                sys.exit("A webhook was refused")
        finally:
            bot.kill()
            github.close()
    return times


def prepare(options: argparse.Namespace, size: int, parent: Path) -> Path:
    folder = parent / str(size)
    if not folder.exists():
        folder.mkdir(parents=True)
        run(options.build / "tests/bench/generate-history", str(size), f"--seed={options.seed}",
            folder=folder, output=folder / "history.jsonl")
        run(options.build / "crashmatch", "import", "history.jsonl", folder=folder)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build")
    parser.add_argument("--size", type=int, default=100_000, help="reports (100000)")
    parser.add_argument("--repeats", type=int, default=10, help="requests for each page (10)")
    parser.add_argument("--seconds", type=int, default=15, help="of webhooks (15)")
    parser.add_argument("--no-surveys", dest="surveys", action="store_false",
                        help="leave out Accuracy and Duplicates, which take minutes to prepare")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder to leave the databases in, and reuse")
    options = parser.parse_args()
    if options.size <= SMALL or options.repeats < 1 or options.seconds < 1:
        parser.error(f"--size must be over {SMALL}, and --repeats and --seconds at least 1")
    with tempfile.TemporaryDirectory(prefix="crashmatch-bench-") as scratch:
        parent = (options.keep or Path(scratch)).resolve()
        _, small = time_at_rest(options, prepare(options, SMALL, parent))
        folder = prepare(options, options.size, parent)
        requests, large = time_at_rest(options, folder)
        loaded = time_under_load(options, folder / "crashmatch.db", requests)
    print(f"| Page | Median at {options.size:,} | Slowest | Slowest under load |",
          f"Median at {SMALL:,} |\n|---|---|---|---|---|")
    for name, times in large.items():
        figures = median(times), max(times), max(loaded.get(name, [0])), median(small[name])
        print(f"| {name} |", *(f"{each * 1000:.1f} ms |" if each else "|" for each in figures))
    slow = [name for name in large if max(large[name] + loaded.get(name, [])) > BUDGET_SECONDS]
    if slow:
        sys.exit(f"Over {BUDGET_SECONDS * 1000:.0f} ms: {'; '.join(slow)}")


if __name__ == "__main__":
    main()
