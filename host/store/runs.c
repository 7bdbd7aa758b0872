#include "store/runs.h"

#include <string.h>

#include "model/text.h"
#include "model/timestamp.h"
#include "store/failures.h"
#include "store/passed_runs.h"

enum { MOST_RUNS = 2000, MOST_RUNS_OF_FAILURE = 200, MOST_PASSES_BESIDE = 20000 };

/* As the index `reports_by_pull_request` spells it. */
#define PULL_REQUEST "iif(json_valid(head), head ->> 'pull_request', NULL)"

static int compare_starts(const void *first_pointer, const void *second_pointer)
{
    const Report *first = *(Report *const *)first_pointer;
    const Report *second = *(Report *const *)second_pointer;
    if (first->created_at != second->created_at)
        return first->created_at < second->created_at ? -1 : 1;
    if (first->attempt != second->attempt)
        return first->attempt < second->attempt ? -1 : 1;
    /* Ids hold numbers that rise. */
    return strverscmp(first->id, second->id);
}

static GPtrArray *heads_of(Store *store, const GPtrArray *ids)
{
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)report_unref);
    for (guint i = 0; i < ids->len; i++) {
        Report *run = store_head(store, ids->pdata[i]);
        if (!run)
            continue;
        g_clear_pointer(&run->body, g_free);
        g_ptr_array_add(runs, run);
    }
    return runs;
}

static GPtrArray *in_order(GPtrArray *runs)
{
    g_ptr_array_sort(runs, compare_starts);
    return runs;
}

static GPtrArray *failed_ids(Store *store, const char *pull_request, int most)
{
    return store_names(store,
                       "SELECT id FROM reports WHERE kind = 'build' AND " PULL_REQUEST " = ?"
                       " ORDER BY created_at DESC LIMIT ?",
                       "sn", pull_request, most);
}

GPtrArray *runs_of_pull_request(Store *store, const char *pull_request)
{
    g_autoptr(GPtrArray) ids = failed_ids(store, pull_request, MOST_RUNS);
    GPtrArray *runs = heads_of(store, ids);
    passed_runs_of_pull_request(store, pull_request, MOST_RUNS, runs);
    return in_order(runs);
}

gboolean runs_pull_request_has_failed(Store *store, const char *pull_request)
{
    g_autoptr(GPtrArray) ids = failed_ids(store, pull_request, 1);
    return ids->len > 0;
}

GPtrArray *runs_beside(Store *store, const Report *run)
{
    gint64 from = run->created_at - SECONDS_PER_DAY;
    g_autoptr(GPtrArray) ids = store_names(
        store,
        "SELECT id FROM reports WHERE project = ? AND kind = 'build' AND private = ?"
        " AND created_at >= ? AND iif(json_valid(head), head ->> 'commit', NULL) = ? LIMIT ?",
        "snisn", run->project, run->private, from, run->commit, MOST_RUNS);
    g_autoptr(GPtrArray) near = heads_of(store, ids);
    passed_runs_between(store, run->created_at, G_MAXINT64, MOST_PASSES_BESIDE, near);
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)report_unref);
    for (guint i = 0; i < near->len; i++) {
        Report *other = near->pdata[i];
        if (g_str_equal(other->project, run->project) &&
            g_strcmp0(other->source, run->source) == 0 &&
            g_strcmp0(other->pull_request, run->pull_request) == 0 &&
            g_strcmp0(other->commit, run->commit) == 0)
            g_ptr_array_add(runs, report_ref(other));
    }
    return in_order(runs);
}

void runs_keep_last_of_each_job(GPtrArray *runs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = runs->len; i-- > 0;) {
        const Report *run = runs->pdata[i];
        char *job = g_strjoin("\n", run->source ? run->source : "", run->job ? run->job : "", NULL);
        if (!g_hash_table_add(seen, job))
            g_ptr_array_remove_index(runs, i);
    }
}

GPtrArray *runs_of_failure(Store *store, Audience audience, const char *failure,
                           const char *project, gboolean branches_only)
{
    g_autoptr(GPtrArray) ids =
        store_names(store,
                    "SELECT DISTINCT report FROM members JOIN reports ON reports.id = report"
                    " WHERE audience = ? AND members.id = ? AND members.project = ?"
                    " AND NOT (? AND (members.kind <> 'build' OR " PULL_REQUEST " IS NOT NULL))"
                    " ORDER BY time DESC LIMIT ?",
                    "nssnn", store_stored_audience(store, audience), failure, project,
                    branches_only, MOST_RUNS_OF_FAILURE);
    return in_order(heads_of(store, ids));
}

GPtrArray *runs_failed_since(Store *store, Audience audience, const char *project, gint64 since)
{
    return store_names(
        store,
        "SELECT id FROM reports WHERE created_at >= ? AND kind = 'build' AND private <= ?"
        " AND project = ifnull(?, project) ORDER BY created_at, key",
        "ins", since, audience, project);
}

static char *stated_head(Store *store, const char *pull_request, gint64 *time)
{
    g_autoptr(Rows) row = store_query(
        store, "SELECT head, time FROM heads WHERE pull_request = ? ORDER BY key DESC LIMIT 1", "s",
        pull_request);
    if (!rows_next(row))
        return NULL;
    *time = rows_number(row, 1);
    return g_strdup(rows_text(row, 0));
}

gboolean runs_note_head(Store *store, const char *pull_request, const char *commit, gint64 now)
{
    gint64 time = 0;
    g_autofree char *before = stated_head(store, pull_request, &time);
    if (g_strcmp0(before, commit) == 0)
        return FALSE;
    store_run(store, "INSERT INTO heads VALUES (NULL, ?, ?, ?)", "ssi", pull_request, commit, now);
    return TRUE;
}

void runs_rename_pull_requests(Store *store, const char *project, const char *to)
{
    g_autoptr(GPtrArray) ids =
        store_names(store,
                    "SELECT id FROM (SELECT report AS id FROM replies UNION SELECT destination"
                    " FROM outbox) WHERE instr(id, ? || '#') = 1",
                    "s", project);
    for (guint i = 0; i < ids->len; i++) {
        const char *id = ids->pdata[i];
        g_autofree char *new_id = g_strconcat(to, id + strlen(project), NULL);
        if (!store_report_key(store, id))
            store_move_report(store, id, new_id);
    }
    store_run(store,
              "UPDATE heads SET pull_request = ?2 || substr(pull_request, length(?1) + 1)"
              " WHERE instr(pull_request, ?1 || '#') = 1",
              "ss", project, to);
}

static gboolean was_head(Store *store, const char *pull_request, const char *commit)
{
    return store_number(store, "SELECT 1 FROM heads WHERE pull_request = ? AND head = ?", "ss",
                        pull_request, commit) != 0;
}

static gboolean first_ran_after(const GPtrArray *runs, const char *commit, gint64 time)
{
    for (guint i = 0; i < runs->len; i++) {
        const Report *run = runs->pdata[i];
        if (g_strcmp0(run->commit, commit) == 0)
            return run->created_at > time;
    }
    return FALSE;
}

/* A rerun says nothing of what is newest. The source's word stands, unless a commit that it never
 * named has been built since: then it has missed a push. */
char *runs_newest_commit(Store *store, const char *pull_request, const GPtrArray *runs)
{
    const Report *last = NULL;
    for (guint i = 0; i < runs->len; i++) {
        const Report *run = runs->pdata[i];
        if (run->commit && (!last || run->attempt <= 1))
            last = run;
    }
    gint64 time = 0;
    g_autofree char *stated = stated_head(store, pull_request, &time);
    if (stated && (!last || !first_ran_after(runs, last->commit, time) ||
                   was_head(store, pull_request, last->commit)))
        return g_steal_pointer(&stated);
    return last ? g_strdup(last->commit) : NULL;
}
