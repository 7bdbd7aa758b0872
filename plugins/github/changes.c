#include "changes.h"

#include "api.h"
#include "issues.h"
#include "repository.h"
#include "walk.h"

enum { MAX_FILES = 100, SECONDS_PER_DAY = 86400 };

/* `read_to` is when the last whole walk began, and `noticed` says that more was merged. `done`
 * has the pull requests of the current page that need not be read again after a failure. */
static json_t *state(Job *job)
{
    return job_cursor(job, "changes");
}

static gint64 cutoff(Job *job)
{
    gint64 period = option_number(job->github, "change_days") * SECONDS_PER_DAY;
    return MAX(number_at(state(job), "read_to") - OVERLAP_SECONDS, seconds_now() - period);
}

void changes_notice(Job *job, const json_t *issue)
{
    gint64 merged = time_at(json_object_get(issue, "pull_request"), "merged_at");
    if (merged && merged >= cutoff(job))
        json_object_set_new(state(job), "noticed", json_true());
}

gboolean changes_are_due(Job *job)
{
    const json_t *changes = state(job);
    return option_number(job->github, "change_days") > 0 &&
           (!number_at(changes, "read_to") || walk_has_more(changes) ||
            json_object_get(changes, "noticed"));
}

gint64 changes_count(Job *job)
{
    return number_at(state(job), "count");
}

static char *done_key(const json_t *pull)
{
    return g_strdup_printf("%" G_GINT64_FORMAT, number_at(pull, "number"));
}

/* GitHub refuses or fails to list the files of some very large changes. They go without. */
static void on_files(Job *job, const Reply *reply, json_t *pull)
{
    json_t *event = report_event(job, repository_name(job), pull);
    json_t *files = json_array();
    size_t i;
    json_t *file;
    json_array_foreach (reply->json, i, file)
        json_array_append_new(files, json_string(text_at(file, "filename")));
    json_object_set_new(event, "files", files);
    set_text(event, "kind", "change");
    copy_text(event, "created_at", pull, "merged_at");
    copy_text(event, "commit", pull, "merge_commit_sha");
    job_emit(job, "report", event);
    g_autofree char *key = done_key(pull);
    json_object_set_new(object_at(state(job), "done"), key, json_true());
    set_number(state(job), "count", changes_count(job) + 1);
}

static void read_files(Job *job, json_t *pull)
{
    g_autofree char *key = done_key(pull);
    if (json_object_get(json_object_get(state(job), "done"), key))
        return;
    g_autofree char *query = api_page_query(job, MAX_FILES);
    g_autofree char *url = g_strdup_printf("/pulls/%s/files?%s", key, query);
    api_call(job, &(Call){.url = url,
                          .list = TRUE,
                          .lenient = TRUE,
                          .hears_failures = TRUE,
                          .handler = on_files,
                          .data = pull});
}

static void advance(Job *job, json_t *page)
{
    json_t *changes = state(job);
    if (!walk_has_more(changes)) {
        set_number(changes, "started", number_at(page, "date"));
        json_object_del(changes, "noticed");
    }
    json_object_del(changes, "done");
    set_text(changes, "next", json_string_value(json_object_get(page, "next")));
    if (!walk_has_more(changes))
        set_number(changes, "read_to", number_at(changes, "started"));
}

static void on_pulls(Job *job, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    if (!reply_is_success(reply))
        github_log(job->github, CM_LOG_WARNING,
                   "%s answered %d, so merged changes are left out: may the token read pull "
                   "requests?",
                   reply->url, reply->status);
    gint64 oldest = cutoff(job);
    gboolean more = TRUE;
    size_t i;
    json_t *pull;
    json_array_foreach (reply->json, i, pull) {
        more = time_at(pull, "updated_at") >= oldest;
        if (time_at(pull, "merged_at") >= MAX(oldest, 1))
            read_files(job, pull);
    }
    json_auto_t *page = json_object();
    set_text(page, "next", more ? reply->next : NULL);
    set_number(page, "date", reply->date);
    job_then(job, advance, page);
}

void changes_slice(Job *job)
{
    g_autofree char *query = api_page_query(job, CHANGES_PER_SLICE);
    g_autofree char *start =
        g_strdup_printf("/pulls?state=closed&sort=%s&direction=desc&%s",
                        job->github->gitea ? "recentupdate" : "updated", query);
    const json_t *changes = state(job);
    api_call(job, &(Call){.url = walk_has_more(changes) ? text_at(changes, "next") : start,
                          .list = TRUE,
                          .lenient = TRUE,
                          .handler = on_pulls});
}
