#include "github/builds/jobs.h"

#include "github/api/api.h"
#include "github/code/pulls.h"
#include "github/tracker/repository.h"

enum { MAX_JOBS = 3000, UPLOAD_SLACK_SECONDS = 2 };

gboolean job_has_failed(const json_t *job)
{
    const char *conclusion = text_at(job, "conclusion");
    return g_str_equal(conclusion, "failure") || g_str_equal(conclusion, "timed_out");
}

gboolean job_has_result(const json_t *job)
{
    return job_has_failed(job) || g_str_equal(text_at(job, "conclusion"), "success");
}

static int compare_attempts(const void *first, const void *second)
{
    gint64 one = number_at(*(json_t *const *)first, "run_attempt");
    gint64 other = number_at(*(json_t *const *)second, "run_attempt");
    return (one > other) - (one < other);
}

/* An attempt lists the jobs that it did not run again too, under new ids but with their times. */
static void drop_copies(Flow *flow G_GNUC_UNUSED, json_t *jobs)
{
    json_auto_t *listed = json_copy(jobs);
    json_auto_t *attempts = json_object();
    g_autoptr(GPtrArray) ordered = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(listed); i++)
        g_ptr_array_add(ordered, json_array_get(listed, i));
    g_ptr_array_sort(ordered, compare_attempts);
    json_array_clear(jobs);
    for (guint i = 0; i < ordered->len; i++) {
        json_t *job = ordered->pdata[i];
        g_autofree char *execution =
            g_strjoin(" ", text_at(job, "started_at"), text_at(job, "conclusion"),
                      text_at(job, "name"), NULL);
        gint64 first = number_at(attempts, execution);
        if (number_at(job, "id") <= 0 || (first && first < number_at(job, "run_attempt")))
            continue;
        set_number(attempts, execution, number_at(job, "run_attempt"));
        json_array_append(jobs, job);
    }
}

void jobs_read(Flow *flow, gint64 run, json_t *jobs)
{
    g_autofree char *url =
        g_strdup_printf("/actions/runs/%" G_GINT64_FORMAT "/jobs?filter=all", run);
    api_collect(flow, url, "jobs", MAX_JOBS, jobs);
    flow_then(flow, drop_copies, jobs);
}

static int count_shared_words(const char *text, const char *other)
{
    g_auto(GStrv) words = g_str_tokenize_and_fold(text, NULL, NULL);
    g_auto(GStrv) others = g_str_tokenize_and_fold(other, NULL, NULL);
    int count = 0;
    for (char **word = words; *word; word++)
        count += g_strv_contains((const char *const *)others, *word);
    return count;
}

static gboolean was_running(const json_t *job, gint64 time)
{
    return !time || (time >= time_at(job, "started_at") &&
                     time <= time_at(job, "completed_at") + UPLOAD_SLACK_SECONDS);
}

/* Among those that were running: by the words of their names, then a failed one, then the one that
 * ended soonest, since uploading is a last step. */
json_t *jobs_find_uploader(const json_t *jobs, const json_t *artifact)
{
    json_t *best = NULL;
    int best_rank = -1;
    size_t i;
    json_t *job;
    json_array_foreach (jobs, i, job) {
        if (!was_running(job, time_at(artifact, "created_at")))
            continue;
        int rank = 2 * count_shared_words(text_at(artifact, "name"), text_at(job, "name")) +
                   job_has_failed(job);
        if (rank > best_rank ||
            (rank == best_rank && time_at(job, "completed_at") < time_at(best, "completed_at"))) {
            best = job;
            best_rank = rank;
        }
    }
    return best;
}

/* A run's own name can differ from run to run, and its file's cannot. */
char *run_workflow_stem(const json_t *run)
{
    const char *path = text_at(run, "path");
    if (!*path)
        return g_strdup(text_at(run, "name"));
    g_autofree char *file = g_strndup(path, strcspn(path, "@"));
    char *stem = g_path_get_basename(file);
    if (g_str_has_suffix(stem, ".yml") || g_str_has_suffix(stem, ".yaml"))
        *strrchr(stem, '.') = '\0';
    return stem;
}

char *job_name(const json_t *run, const json_t *job)
{
    g_autofree char *workflow = run_workflow_stem(run);
    return g_strconcat(workflow, " / ", text_at(job, "name"), NULL);
}

char *job_log_url(Flow *flow, const json_t *job)
{
    return g_strdup_printf("%s/repos/%s/actions/jobs/%" G_GINT64_FORMAT "/logs", flow->github->api,
                           repository_name(flow), number_at(job, "id"));
}

/* GitHub's own runners are made for one job, so their names say nothing. */
static void add_runner(json_t *event, const json_t *job)
{
    const char *runner = text_at(job, "runner_name");
    if (*runner && !g_str_has_prefix(runner, "GitHub Actions"))
        set_text(event, "machine", runner);
    g_autoptr(GString) platform = g_string_new(NULL);
    size_t i;
    json_t *label;
    json_array_foreach (json_object_get(job, "labels"), i, label)
        if (json_is_string(label) && !g_str_equal(json_string_value(label), "self-hosted"))
            g_string_append_printf(platform, "%s%s", platform->len ? " " : "",
                                   json_string_value(label));
    set_text(event, "platform", platform->len ? platform->str : NULL);
}

/* A fork's branch may be called anything, so it never stands as the build's. */
static void add_origin(Flow *flow, json_t *event, const json_t *run)
{
    const json_t *pull = json_object_get(run, "pull");
    set_text(event, "commit", find_text(run, "head_sha"));
    set_flag(event, "fork", run_is_of_fork(run));
    if (pull) {
        g_autofree char *id = repository_report_id(flow, number_at(pull, "number"));
        set_text(event, "pull_request", id);
        set_text(event, "branch", find_text(json_object_get(pull, "base"), "ref"));
    } else if (!run_is_of_fork(run)) {
        set_text(event, "branch", find_text(run, "head_branch"));
    }
}

json_t *job_event(Flow *flow, const json_t *run, const json_t *job)
{
    g_autofree char *name = job_name(run, job);
    g_autofree char *id =
        g_strdup_printf("%s/actions/runs/%" G_GINT64_FORMAT "/job/%" G_GINT64_FORMAT,
                        repository_name(flow), number_at(run, "id"), number_at(job, "id"));
    json_t *event =
        json_pack("{ssssssss}", "kind", "build", "id", id, "project", repository_name(flow),
                  "result", job_has_failed(job) ? "failed" : "passed");
    set_text(event, "job", name);
    set_text(event, "url", find_text(job, "html_url"));
    set_number(event, "attempt", CLAMP(number_at(job, "run_attempt"), 1, G_MAXINT));
    set_time(event, "created_at", time_at(job, "started_at"));
    add_runner(event, job);
    add_origin(flow, event, run);
    if (!job_has_failed(job))
        return event;
    g_autofree char *title =
        g_strdup_printf("%s, run %" G_GINT64_FORMAT, name, number_at(run, "run_number"));
    set_text(event, "title", title);
    set_text(event, "body", find_text(job, "notes"));
    json_object_set(event, "attachments", json_object_get(job, "attachments"));
    json_object_set(event, "files", json_object_get(json_object_get(run, "pull"), "files"));
    return event;
}
