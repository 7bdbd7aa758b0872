"""The REST routes of GitHub Actions, and the storage to which its downloads redirect."""
from collections.abc import Callable

from actions import Actions, Job, Run
from forge import timestamp
from rest_api import Answer, Call, Request, Route, refusal

MAX_FILTERED_RUNS = 1000


class ActionsRoutes:
    def __init__(self, actions: Actions, storage: str) -> None:
        self.actions = actions
        self.storage = storage
        self.links: dict[str, Callable[[], bytes]] = {}

    def routes(self) -> list[Route]:
        def of_run(handler: Callable[[Call, Run], Answer]) -> Callable[[Call, str], Answer]:
            def find(call: Call, run_id: str) -> Answer:
                run = self.actions.runs.get(int(run_id))
                found = run and run.repository is call.repository
                return handler(call, run) if run and found else refusal(404)
            return find
        return [
            ("GET", "/actions/runs", self.list_runs),
            ("GET", r"/actions/runs/(\d+)", of_run(lambda _, run: Answer(200, run.show()))),
            ("GET", r"/actions/runs/(\d+)/jobs", of_run(self.list_jobs)),
            ("GET", r"/actions/runs/(\d+)/artifacts", of_run(
                lambda call, run: call.page(run.artifacts, run.show_artifact, "artifacts"))),
            ("POST", r"/actions/runs/(\d+)/rerun-failed-jobs", of_run(self.rerun)),
            ("GET", r"/actions/jobs/(\d+)/logs", self.get_log),
            ("GET", r"/actions/artifacts/(\d+)/zip", self.get_archive),
            ("GET", r"/check-runs/(\d+)/annotations", self.list_annotations),
        ]

    def runs_of(self, call: Call) -> list[Run]:
        return [run for run in list(self.actions.runs.values())
                if run.repository is call.repository]

    def list_runs(self, call: Call) -> Answer:
        """Of the forms that `created` can take, this knows only "<=TIME"."""
        query = call.request.query
        runs = sorted((run for run in self.runs_of(call)
                       if query.get("branch") in (None, run.branch)
                       and timestamp(run.created) <= query.get("created", "<=9")[2:]
                       and query.get("status") in (None, run.conclusion,
                                                   "completed" if run.finished else "in_progress")),
                      key=lambda run: (int(run.created), run.id), reverse=True)
        filtered = {"branch", "created", "status"} & query.keys()
        return call.page(runs[:MAX_FILTERED_RUNS] if filtered else runs, Run.show, "workflow_runs")

    @staticmethod
    def list_jobs(call: Call, run: Run) -> Answer:
        every = call.request.query.get("filter") == "all"
        return call.page([job for job in run.jobs if every or job.attempt == run.attempt],
                         run.show_job, "jobs")

    def rerun(self, call: Call, run: Run) -> Answer:
        if call.permission not in ("write", "admin"):
            return refusal(403, "Must have admin rights to Repository.")
        if not run.finished:
            return refusal(403, "This workflow is already running")
        self.actions.restart(run)
        return Answer(201, {})

    def redirect(self, call: Call, name: str, expired: bool, read: Callable[[], bytes]) -> Answer:
        if not call.request.login:
            return refusal(403, "Must have admin rights to Repository.")
        if expired:
            return refusal(410, "Gone")
        self.links[name] = read
        return Answer(302, b"", {"Location": f"{self.storage}/{name}?sig=for-one-minute"})

    def find_job(self, call: Call, job_id: str) -> Job | None:
        return next((job for run in self.runs_of(call) for job in run.jobs
                     if job.id == int(job_id)), None)

    def list_annotations(self, call: Call, job_id: str) -> Answer:
        job = self.find_job(call, job_id)
        return call.page(job.annotations(), dict) if job else refusal(404)

    def get_log(self, call: Call, job_id: str) -> Answer:
        job = self.find_job(call, job_id)
        if not job or job.lost:
            return refusal(404)
        return self.redirect(call, f"{job_id}.txt", job.expired, job.log)

    def get_archive(self, call: Call, artifact_id: str) -> Answer:
        artifact = next((artifact for run in self.runs_of(call) for artifact in run.artifacts
                         if artifact.id == int(artifact_id)), None)
        if not artifact:
            return refusal(404)
        return self.redirect(call, f"{artifact_id}.zip", artifact.job.expired, artifact.archive)

    def download(self, request: Request) -> Answer:
        """The link is signed, and the storage refuses any other credential."""
        read = self.links.get(request.path.rpartition("/")[2])
        if not read or "authorization" in request.headers:
            return Answer(403, b"AuthenticationFailed", {"Content-Type": "application/xml"})
        return Answer(200, read(), {"Content-Type": "application/octet-stream"})
