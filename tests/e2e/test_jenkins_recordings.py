"""The stand-in and the plugin, against replies recorded from real servers."""
import json

from harness import SHARED, needs_corpus
from jenkins_stand_in import FREESTYLE, MATRIX, MULTIBRANCH, PIPELINE, case, failed_builds
from loopback import Reply

RECORDINGS = SHARED / "corpus/logs/jenkins"
# Documented, and in no recording: `tree` must ask for the first, and left out the others.
UNRECORDED = {"allBuilds", "className", "errorStackTrace", "stdout", "stderr", "errorDetails"}

pytestmark = needs_corpus


def recorded(name):
    [path] = RECORDINGS.glob(f"api/*{name}.json")
    return json.loads(path.read_text())


def shapes(value, owner=None, depth=4):
    """Yields (field, type), and (class or list, field) for what belongs to one."""
    value = value.describe() if hasattr(value, "describe") else value
    if owner == "buildsByBranchName":
        value, owner = list(value.values()), "a branch's build"
    if isinstance(value, list):
        for item in value:
            yield from shapes(item, owner, depth)
    elif isinstance(value, dict) and depth:
        for key, item in value.items():
            if key in UNRECORDED:
                continue
            if item is not None:
                is_object = hasattr(item, "describe") or isinstance(item, dict)
                yield key, "dict" if is_object else type(item).__name__
            if "_class" in value or owner in ("items", "artifacts", "cases"):
                yield owner if owner == "items" else value.get("_class", owner), key
            yield from shapes(item, key, depth - 1)


def test_the_stand_in_has_the_shapes_of_the_recordings(jenkins):
    options = {"artifacts": {"out/a.txt": ""}, "commits": ["c1"], "description": "text",
               "parameters": {"PLATFORM": "x"}, "checkouts": {"remote": "c1"}}
    branches = jenkins.folder("branches", MULTIBRANCH)
    pipeline, freestyle = branches.job("main", PIPELINE), jenkins.job("free", FREESTYLE)
    matrix = jenkins.job("matrix", MATRIX).build(**options)
    matrix.run("label=x")
    items = [branches, pipeline, pipeline.build("SUCCESS", **options),
             freestyle, freestyle.build(**options), matrix, {"cases": [case("a.B.c")]}]
    real = {shape for path in RECORDINGS.glob("api/*.json")
            for shape in shapes(json.loads(path.read_text()), depth=9)}
    # These two are from before Jenkins named classes, and no run was recorded whole.
    real |= set(shapes([recorded("job-info") | {"_class": FREESTYLE[0]},
                        recorded("build-info") | {"_class": FREESTYLE[1]},
                        recorded("build-info") | {"_class": "hudson.matrix.MatrixRun"}]))
    assert set(shapes(items)) - real == set()


def test_the_plugin_reads_recorded_replies(bot, jenkins):
    freestyle = recorded("jenkins_job_builds")
    pipeline = recorded("workflow_job_builds")
    matrix = recorded("node-test-commit-linuxone-2220") | {"number": 2220}
    [log] = RECORDINGS.glob("console/*linuxone*2220.txt")
    top = recorded("jenkins_jobs")
    top["jobs"].append({"name": "linuxone", "color": "red"})
    run = "job/linuxone/label=rhel72-s390x/2220/"
    replies = {
        "": top, "job/apex-build-brahmaputra/": freestyle,
        "job/apex-build-master/": recorded("job_no_builds"),
        "job/zowe-docs-site/": recorded("workflow_jobs"),
        "job/zowe-docs-site/job/zowe-workflow/": pipeline,
        "job/linuxone/": {"builds": [matrix]}, "job/linuxone/2220/": matrix,
        run: recorded("rhel72-s390x-2220"), run + "testReport/": recorded("866-testReport")}
    failed = {run}
    for job in "job/apex-build-brahmaputra/", "job/zowe-docs-site/job/zowe-workflow/":
        builds = {f"{job}{build['number']}/": build for build in replies[job]["builds"]}
        replies |= builds
        failed |= {path for path, build in builds.items()
                   if build["result"] in ("FAILURE", "UNSTABLE") and not build["building"]}
    jenkins.faults = {f"^{path}api/json$": Reply(reply) for path, reply in replies.items()}
    jenkins.faults["consoleText"] = Reply(log.read_bytes())
    bot.configure(jenkins.section())

    bot.run("sync")
    reports = failed_builds(bot)
    assert len(failed) > 3 and set(reports) == {jenkins.url + path for path in failed}
    report = reports[jenkins.url + run]
    assert report["machine"] == replies[run]["builtOn"]
    assert report["platform"] == "linux-s390x"
    assert [part["name"] for part in report["attachments"]] == ["console", "test report"]
