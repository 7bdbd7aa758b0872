#include "github/builds/run.h"

#include "github/api/api.h"
#include "github/builds/attempts.h"
#include "github/builds/evidence.h"
#include "github/builds/jobs.h"
#include "github/builds/passes.h"
#include "github/code/pulls.h"
#include "github/code/range.h"
#include "github/tracker/repository.h"

gboolean run_is_watched(const Flow *flow, const json_t *run)
{
    const Site *site = &flow->github->site;
    const char *path = text_at(run, "path");
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *stem = run_workflow_stem(run);
    const char *const names[] = {text_at(run, "name"), path, file, stem};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (site_list_matches(site, "workflows", names[i]))
            return github_reads_runs(flow->github) && number_at(run, "id") > 0;
    return FALSE;
}

gboolean run_is_finished(const json_t *run)
{
    return g_str_equal(text_at(run, "status"), "completed");
}

char *run_path(gint64 id)
{
    return g_strdup_printf("/actions/runs/%" G_GINT64_FORMAT, id);
}

/* A push to a watched branch stays that branch's, even while a pull request is open from it. */
static gboolean is_of_watched_branch(Flow *flow, const json_t *run)
{
    return !g_str_has_prefix(text_at(run, "event"), "pull_request") && !run_is_of_fork(run) &&
           repository_watches_branch(flow, text_at(run, "head_branch"));
}

json_t *run_open_pull(Flow *flow, const json_t *run)
{
    return is_of_watched_branch(flow, run) ? NULL : run_named_pull(run);
}

/* The last one that passed, or failing that the last that ran: the ranges before that one were read
 * when it failed. */
static void on_earlier_runs(Flow *flow, const Reply *reply, json_t *run)
{
    const json_t *start = NULL;
    size_t i;
    json_t *other;
    json_array_foreach (json_object_get(reply->json, "workflow_runs"), i, other) {
        if (number_at(other, "workflow_id") != number_at(run, "workflow_id") ||
            number_at(other, "run_number") >= number_at(run, "run_number") ||
            !job_has_result(other) || !is_of_watched_branch(flow, other) ||
            !g_str_equal(text_at(other, "head_branch"), text_at(run, "head_branch")))
            continue;
        if (!start || !job_has_failed(other))
            start = other;
        if (!job_has_failed(other))
            break;
    }
    if (start && !g_str_equal(text_at(start, "head_sha"), text_at(run, "head_sha")))
        range_read(flow, text_at(start, "head_sha"), text_at(run, "head_sha"));
}

static void read_changes_before(Flow *flow, json_t *run)
{
    g_autofree char *branch = g_uri_escape_string(text_at(run, "head_branch"), NULL, FALSE);
    g_autofree char *time = format_time(time_at(run, "created_at"));
    g_autofree char *size = api_page_query(flow, FULL_PAGE);
    g_autofree char *url = g_strconcat("/actions/runs?status=completed&branch=", branch,
                                       "&created=%3C%3D", time, "&", size, NULL);
    api_call(flow, &(Call){.url = url,
                           .lenient = TRUE,
                           .hears_failures = TRUE,
                           .handler = on_earlier_runs,
                           .data = run});
}

static void emit_builds(Flow *flow, json_t *reading)
{
    const json_t *run = json_object_get(reading, "described");
    if (json_object_get(run, "pull"))
        pulls_emit_head(flow, json_object_get(run, "pull"));
    size_t i;
    json_t *job;
    json_array_foreach (json_object_get(reading, "new"), i, job)
        flow_emit(flow, "report", job_event(flow, run, job));
    attempts_note_read(flow, run);
}

static void explain_failures(Flow *flow, json_t *reading)
{
    json_t *run = json_object_get(reading, "described");
    if (json_object_get(run, "pull"))
        pulls_read_files(flow, json_object_get(run, "pull"));
    else if (is_of_watched_branch(flow, run) && site_number(&flow->github->site, "change_days"))
        read_changes_before(flow, run);
    evidence_read(flow, reading);
}

static void sort_jobs(Flow *flow, json_t *reading)
{
    json_t *run = json_object_get(reading, "described");
    size_t i;
    json_t *job;
    json_array_foreach (json_object_get(reading, "jobs"), i, job) {
        gint64 attempt = run_attempt(job);
        if (!job_has_result(job) || attempt <= number_at(reading, "after") ||
            attempt > run_attempt(run))
            continue;
        json_array_append(list_at(reading, "new"), job);
        g_autofree char *name = job_name(run, job);
        g_autofree char *key = g_strjoin(" ", flow->repository->configured, name, NULL);
        set_text(job, "key", key);
        if (job_has_failed(job))
            json_array_append(list_at(reading, "failed"), job);
        else if (is_of_watched_branch(flow, run))
            passes_note(flow, key, job);
    }
    if (json_object_get(reading, "new") && !is_of_watched_branch(flow, run))
        pulls_find_for_run(flow, run);
    if (json_object_get(reading, "failed"))
        flow_then(flow, explain_failures, reading);
}

static void read_after(Flow *flow, json_t *run, gint64 after, gboolean overdue)
{
    json_auto_t *reading = json_pack("{sOsb}", "described", run, "overdue", overdue);
    set_number(reading, "run", number_at(run, "id"));
    set_number(reading, "after", after);
    if (!g_str_equal(text_at(run, "conclusion"), "skipped"))
        jobs_read(flow, number_at(run, "id"), list_at(reading, "jobs"));
    flow_then(flow, sort_jobs, reading);
    flow_then(flow, emit_builds, reading);
}

void run_read(Flow *flow, json_t *run, gboolean overdue)
{
    read_after(flow, run, attempts_last_read(flow, run), overdue);
}

/* The webhook may be late, and its pull request's head with it. */
static void on_current(Flow *flow, const Reply *reply, json_t *run)
{
    if (reply_is_success(reply))
        json_object_set(run, "pull_requests", json_object_get(reply->json, "pull_requests"));
    read_after(flow, run, MIN(attempts_last_read(flow, run), run_attempt(run) - 1), FALSE);
}

void run_read_announced(Flow *flow, json_t *run)
{
    g_autofree char *url = run_path(number_at(run, "id"));
    if (run_open_pull(flow, run))
        api_call(flow, &(Call){.url = url, .lenient = TRUE, .handler = on_current, .data = run});
    else
        on_current(flow, &(Reply){0}, run);
}
