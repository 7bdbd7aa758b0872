#include "evidence.h"

#include "test_report.h"

#include <string.h>

enum { MAX_ARTIFACTS = 20 };

typedef struct {
    Reading *reading;
    json_t *run;
    json_t *report;
    json_t *reports;
    gboolean needs_time_limit;
    size_t next_artifact;
    int artifacts_read;
    char *artifact_name;
} Evidence;

static void evidence_free(void *pointer)
{
    Evidence *evidence = pointer;
    json_decref(evidence->run);
    json_decref(evidence->report);
    g_free(evidence->artifact_name);
    g_free(evidence);
}

static char *page_url(const Evidence *evidence, const char *path)
{
    return g_strconcat(text_at(evidence->report, "url"), path, NULL);
}

/* A Pipeline has no `builtOn`, and a job's name may give no platform: the logs may tell. */
static void adopt_fact(json_t *report, const json_t *attachment, const char *key)
{
    const json_t *signatures = json_object_get(attachment, "signatures");
    for (size_t i = 0; !find_text(report, key) && i < json_array_size(signatures); i++)
        set_text(report, key, find_text(json_array_get(signatures, i), key));
}

static void attach(Evidence *evidence, Answer *answer, const char *name, const char *url)
{
    if (!reading_accepts(evidence->reading, answer))
        return;
    set_text(answer->json, "name", name);
    set_text(answer->json, "url", url);
    adopt_fact(evidence->report, answer->json, "machine");
    adopt_fact(evidence->report, answer->json, "platform");
    json_array_append(list_at(evidence->report, "attachments"), answer->json);
}

static void read_next_artifact(void *pointer);

static void artifact_read(void *context, Answer *answer)
{
    Evidence *evidence = context;
    attach(evidence, answer, evidence->artifact_name, answer->address);
    reading_then(evidence->reading, read_next_artifact, evidence);
}

static void read_next_artifact(void *pointer)
{
    Evidence *evidence = pointer;
    Flow *flow = evidence->reading->flow;
    const json_t *artifacts = json_object_get(evidence->run, "artifacts");
    while (evidence->next_artifact < json_array_size(artifacts) &&
           evidence->artifacts_read < MAX_ARTIFACTS) {
        const char *path =
            find_text(json_array_get(artifacts, evidence->next_artifact++), "relativePath");
        g_free(evidence->artifact_name);
        evidence->artifact_name = path ? g_path_get_basename(path) : NULL;
        if (!path || !site_list_matches(flow->core.site, "artifacts", evidence->artifact_name))
            continue;
        g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
        g_autofree char *location = g_strconcat("artifact/", escaped, NULL);
        g_autofree char *url = page_url(evidence, location);
        CmRequest request = jenkins_request(flow, url);
        evidence->artifacts_read++;
        request_log(flow, &request, artifact_read, evidence);
        return;
    }
    json_array_append(evidence->reports, evidence->report);
}

static void failed_tests_read(void *context, Answer *answer)
{
    attach(context, answer, "test report", answer->address);
}

/* The words of the Build Timeout plugin, and of a Pipeline's `timeout` step. */
static gboolean shows_time_limit(const json_t *console)
{
    const char *excerpts = text_at(console, "body");
    return strstr(excerpts, "Build timed out (after") ||
           strstr(excerpts, "Timeout has been exceeded");
}

static void console_read(void *context, Answer *answer)
{
    Evidence *evidence = context;
    g_autofree char *page = page_url(evidence, "console");
    attach(evidence, answer, "console", page);
    if (evidence->needs_time_limit && !shows_time_limit(answer->json))
        return;
    g_autofree char *tests = page_url(evidence, "testReport/");
    test_report_read(evidence->reading, tests, failed_tests_read, evidence);
    reading_then(evidence->reading, read_next_artifact, evidence);
}

static void read_console(void *pointer)
{
    Evidence *evidence = pointer;
    Flow *flow = evidence->reading->flow;
    g_autofree char *url = page_url(evidence, "consoleText");
    CmRequest request = jenkins_request(flow, url);
    Ending ending = build_ending(evidence->run);
    if (ending == ENDING_FAILED || evidence->needs_time_limit)
        request_job_log(flow, &request, text_at(evidence->report, "job"), CM_JOB_FAILED,
                        console_read, evidence);
    else
        request_log(flow, &request, console_read, evidence);
}

void evidence_read(Reading *reading, json_t *run, json_t *report, gboolean always, json_t *reports)
{
    Evidence *evidence = g_new(Evidence, 1);
    *evidence =
        (Evidence){.reading = reading,
                   .run = json_incref(run),
                   .report = json_incref(report),
                   .reports = reports,
                   .needs_time_limit = !always && build_ending(run) == ENDING_ABORTED_UNEXPLAINED};
    reading_then(reading, read_console, evidence);
    flow_then_release(reading->flow, evidence, evidence_free);
}
