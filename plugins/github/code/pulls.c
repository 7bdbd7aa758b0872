#include "github/code/pulls.h"

#include "github/api/api.h"
#include "github/tracker/repository.h"

enum { MAX_FILES = 300, MAX_CANDIDATES = 10 };

static gint64 id_under(const json_t *object, const char *key)
{
    return number_at(json_object_get(object, key), "id");
}

static const char *head_text(const json_t *pull, const char *key)
{
    return text_at(json_object_get(pull, "head"), key);
}

gboolean run_is_of_fork(const json_t *run)
{
    gint64 origin = id_under(run, "head_repository");
    return origin ? origin != id_under(run, "repository")
                  : g_str_has_prefix(text_at(run, "event"), "pull_request");
}

/* The list also has pull requests by which forks take this repository's own branches. */
json_t *run_named_pull(const json_t *run)
{
    size_t i;
    json_t *pull;
    json_array_foreach (json_object_get(run, "pull_requests"), i, pull)
        if (id_under(json_object_get(pull, "base"), "repo") == id_under(run, "repository") &&
            !run_is_of_fork(run))
            return pull;
    return NULL;
}

static void list_pulls_from(Flow *flow, const char *owner, const char *branch, ReplyHandler handler,
                            json_t *data)
{
    g_autofree char *head = g_strconcat(owner, ":", branch, NULL);
    g_autofree char *escaped = g_uri_escape_string(head, NULL, FALSE);
    g_autofree char *size = api_page_query(flow, MAX_CANDIDATES);
    g_autofree char *url = g_strconcat("/pulls?state=all&head=", escaped, "&", size, NULL);
    api_call(flow,
             &(Call){.url = url, .list = TRUE, .lenient = TRUE, .handler = handler, .data = data});
}

static gboolean was_open_at(const json_t *pull, gint64 time)
{
    gint64 closed = time_at(pull, "closed_at");
    return time_at(pull, "created_at") <= time + OVERLAP_SECONDS && (!closed || closed >= time);
}

/* After a further push, no pull request has the run's commit as its head. */
static void on_candidates(Flow *flow G_GNUC_UNUSED, const Reply *reply, json_t *run)
{
    size_t i;
    json_t *pull;
    json_array_foreach (reply->json, i, pull) {
        if (!g_str_equal(head_text(pull, "ref"), text_at(run, "head_branch")))
            continue;
        gboolean same_commit = g_str_equal(head_text(pull, "sha"), text_at(run, "head_sha"));
        gboolean open = was_open_at(pull, time_at(run, "created_at"));
        if ((same_commit && open) || ((same_commit || open) && !json_object_get(run, "pull")))
            json_object_set(run, "pull", pull);
    }
}

void pulls_find_for_run(Flow *flow, json_t *run)
{
    const json_t *owner = json_object_get(json_object_get(run, "head_repository"), "owner");
    const char *login = text_at(owner ? owner : json_object_get(run, "actor"), "login");
    if (run_named_pull(run))
        json_object_set(run, "pull", run_named_pull(run));
    else if (*login && g_str_has_prefix(text_at(run, "event"), "pull_request"))
        list_pulls_from(flow, login, text_at(run, "head_branch"), on_candidates, run);
}

static void read_files_page(Flow *flow, const char *url, json_t *pull);

static void on_files(Flow *flow, const Reply *reply, json_t *pull)
{
    size_t i;
    json_t *file;
    json_array_foreach (reply->json, i, file)
        json_array_append(list_at(pull, "files"), json_object_get(file, "filename"));
    if (reply->next && json_array_size(json_object_get(pull, "files")) < MAX_FILES)
        read_files_page(flow, reply->next, pull);
}

static void read_files_page(Flow *flow, const char *url, json_t *pull)
{
    api_call(flow, &(Call){.url = url,
                           .list = TRUE,
                           .lenient = TRUE,
                           .hears_failures = TRUE,
                           .handler = on_files,
                           .data = pull});
}

void pulls_read_files(Flow *flow, json_t *pull)
{
    g_autofree char *size = api_page_query(flow, FULL_PAGE);
    g_autofree char *url =
        g_strdup_printf("/pulls/%" G_GINT64_FORMAT "/files?%s", number_at(pull, "number"), size);
    read_files_page(flow, url, pull);
}

void pulls_emit_head(Flow *flow, const json_t *pull)
{
    g_autofree char *id = repository_report_id(flow, number_at(pull, "number"));
    if (is_commit_hash(head_text(pull, "sha")))
        flow_emit(flow, "head",
                  json_pack("{ssss}", "pull_request", id, "commit", head_text(pull, "sha")));
}

static void on_current(Flow *flow, const Reply *reply, json_t *announced)
{
    const json_t *newest = announced;
    size_t i;
    json_t *pull;
    json_array_foreach (reply->json, i, pull)
        if (number_at(pull, "number") == number_at(announced, "number"))
            newest = pull;
    pulls_emit_head(flow, newest);
}

void pulls_refresh_head(Flow *flow, json_t *pull)
{
    const json_t *owner = json_object_get(json_object_get(pull, "head"), "user");
    list_pulls_from(flow, text_at(owner, "login"), head_text(pull, "ref"), on_current, pull);
}
