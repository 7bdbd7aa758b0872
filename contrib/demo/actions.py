"""Workflow runs in memory, with their jobs, logs and artifacts."""
import io
import time
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import shapes
from forge import Forge, Json, Repository, timestamp

JOB_SECONDS = 1


@dataclass
class Job:
    """It fails if it has `output`, unless `conclusion` says otherwise."""
    name: str
    output: str = ""
    conclusion: str = ""
    runner: str = "GitHub Actions 2"
    labels: list[str] = field(default_factory=lambda: ["ubuntu-latest"])
    artifacts: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # each one's files
    expired: bool = False
    lost: bool = False  # its runner went silent, so it has no log and no failed step
    id: int = 0
    attempt: int = 1
    started: float = 0

    def __post_init__(self) -> None:
        self.conclusion = self.conclusion or ("failure" if self.output or self.lost else "success")

    def annotations(self) -> list[Json]:
        message = (f"The self-hosted runner: {self.runner} lost communication with the server."
                   if self.lost else "Process completed with exit code 1.")
        blank = dict.fromkeys(["start_column", "end_column", "title", "raw_details"])
        return [blank | {"path": ".github", "start_line": 1, "end_line": 1, "blob_href": "",
                         "annotation_level": "failure", "message": message}
                ] * (self.conclusion == "failure")

    def log(self) -> bytes:
        """As the runner writes it: a byte-order mark, a time on each line, and tags."""
        ending = ["##[error]Process completed with exit code 1."] * (self.conclusion == "failure")
        lines = ["Current runner version: '2.330.0'", f"Runner name: '{self.runner}'",
                 "##[group]Run make check", "\x1b[36;1mmake check\x1b[0m",
                 "shell: /usr/bin/bash -e {0}", "##[endgroup]", *self.output.splitlines(), *ending,
                 "Cleaning up orphan processes"]
        prefix = timestamp(self.started).replace("Z", ".1234567Z ")
        return "".join(f"{prefix}{line}\n" for line in lines).encode("utf-8-sig")


@dataclass
class Artifact:
    id: int
    name: str
    job: Job

    def archive(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in self.job.artifacts[self.name].items():
                archive.writestr(name, text)
        return buffer.getvalue()


@dataclass
class Run:
    repository: Repository
    id: int
    number: int
    workflow: str
    event: str
    branch: str
    sha: str
    pull: int | None
    created: float
    started: float
    attempt: int = 1
    finished: bool = False
    jobs: list[Job] = field(default_factory=list)  # of every attempt
    artifacts: list[Artifact] = field(default_factory=list)

    @property
    def page(self) -> str:
        return f"{self.repository.forge.web}/{self.repository.name}/actions/runs/{self.id}"

    @property
    def url(self) -> str:
        return f"{self.repository.url}/actions/runs/{self.id}"

    @property
    def conclusion(self) -> str | None:
        results = {job.conclusion for job in self.jobs if job.attempt == self.attempt}
        if not self.finished:
            return None
        if results & {"failure", "timed_out"}:
            return "failure"
        return next((result for result in ("cancelled", "success") if result in results), "skipped")

    def open_pulls(self) -> list[Json]:
        """Those whose head is the run's branch. GitHub leaves out those from forks."""
        repository = self.repository
        home = {"id": repository.id, "url": repository.url, "name": repository.name.split("/")[1]}
        return [{"id": repository.issues[number]["id"], "number": number,
                 "url": f"{repository.url}/pulls/{number}",
                 "head": {"ref": pull.branch, "sha": pull.head, "repo": home},
                 "base": {"ref": pull.base, "sha": repository.commits.tips["main"], "repo": home}}
                for number, pull in repository.pulls.items()
                if pull.branch == self.branch and not pull.fork
                and repository.issues[number]["state"] == "open"]

    def show(self) -> Json:
        repository = self.repository
        fork = repository.pulls[self.pull].fork if self.pull else None
        return shapes.identity("WFR", self.id) | shapes.links(
            self.url, "artifacts cancel check_suite jobs logs rerun workflow") | {
            "name": self.workflow, "display_title": self.workflow, "html_url": self.page,
            "path": f".github/workflows/{self.workflow.lower().replace(' ', '-')}.yml",
            "workflow_id": shapes.identity("W", self.workflow)["id"], "event": self.event,
            "run_number": self.number, "run_attempt": self.attempt, "conclusion": self.conclusion,
            "status": "completed" if self.finished else "in_progress", "head_commit": None,
            "head_branch": self.branch, "head_sha": self.sha, "pull_requests": self.open_pulls(),
            "created_at": timestamp(self.created), "run_started_at": timestamp(self.started),
            "updated_at": timestamp(self.started + self.finished * JOB_SECONDS),
            "repository": repository.describe(), "head_repository": repository.describe(fork)}

    def show_job(self, job: Job) -> Json:
        times = {"started_at": timestamp(job.started),
                 "completed_at": timestamp(job.started + JOB_SECONDS)}
        ending = times | {"status": "completed", "conclusion": job.conclusion}
        return shapes.identity("CR", job.id) | ending | shapes.links(
            f"{self.repository.url}/actions/jobs/{job.id}", "check_run") | {
            "run_id": self.id, "run_url": self.url, "run_attempt": job.attempt, "name": job.name,
            "workflow_name": self.workflow, "head_branch": self.branch, "head_sha": self.sha,
            "html_url": f"{self.page}/job/{job.id}", "created_at": times["started_at"],
            "steps": [] if job.lost else [ending | {"name": "Run make check", "number": 1}],
            "labels": job.labels,
            "runner_id": 2, "runner_name": job.runner, "runner_group_id": 0,
            "runner_group_name": "GitHub Actions" if "GitHub" in job.runner else "Default"}

    def show_artifact(self, artifact: Artifact) -> Json:
        uploaded = timestamp(artifact.job.started + JOB_SECONDS)
        return shapes.identity("AR", artifact.id) | shapes.links(
            f"{self.repository.url}/actions/artifacts/{artifact.id}", "archive_download") | {
            "name": artifact.name, "size_in_bytes": len(artifact.archive()), "expires_at": None,
            "expired": artifact.job.expired, "created_at": uploaded, "updated_at": uploaded}


class Actions:
    def __init__(self, forge: Forge) -> None:
        self.forge = forge
        self.runs: dict[int, Run] = {}

    def start(self, repository: Repository, workflow: str = "CI", branch: str = "main",
              pull: int | None = None, sha: str | None = None, at: float | None = None) -> Run:
        """On the newest commit of the branch, or of the pull request, unless `sha` is given."""
        branch = repository.pulls[pull].branch if pull else branch
        head = repository.pulls[pull].head if pull else repository.commits.tips.get(branch)
        now = at or time.time()
        run = Run(repository, next(self.forge.ids), len(self.runs) + 1, workflow,
                  "pull_request" if pull else "push", branch,
                  sha or head or repository.commits.add("Start a branch", branch=branch), pull,
                  now, now)
        self.runs[run.id] = run
        return run

    def restart(self, run: Run, at: float | None = None) -> None:
        run.attempt, run.finished = run.attempt + 1, False
        run.started = at or max(time.time(), run.started + JOB_SECONDS + 1)

    def finish(self, run: Run, jobs: Iterable[Job]) -> Run:
        """A job that a later attempt does not run is listed again, with a new id and old times."""
        ran = [replace(job, started=run.started) for job in jobs]
        kept = [job for job in run.jobs if job.attempt == run.attempt - 1
                and job.name not in {again.name for again in ran}]
        run.jobs += [replace(job, id=next(self.forge.ids), attempt=run.attempt)
                     for job in kept + ran]
        run.artifacts += [Artifact(next(self.forge.ids), name, job)
                          for job in ran for name in job.artifacts]
        run.finished = True
        self.forge.announce("workflow_run", self.payload(run))
        return run

    def run(self, repository: Repository, jobs: Iterable[Job], workflow: str = "CI",
            branch: str = "main", pull: int | None = None, sha: str | None = None,
            at: float | None = None) -> Run:
        return self.finish(self.start(repository, workflow, branch, pull, sha, at), jobs)

    def rerun(self, run: Run, jobs: Iterable[Job], at: float | None = None) -> Run:
        self.restart(run, at)
        return self.finish(run, jobs)

    @staticmethod
    def payload(run: Run) -> Json:
        return run.repository.payload("completed", workflow_run=run.show())
