#include "engine/digest.h"

#include "engine/actions/actions.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "reply/digest_text.h"
#include "store/failures.h"
#include "store/runs.h"

enum { BUILDS_ASKED_FOR_SUSPECTS = 3 };

typedef struct {
    Failure *failure;
    gboolean on_a_branch;
    GPtrArray *builds;       /* ids, oldest first */
    GPtrArray *fingerprints; /* of the failure in each of them */
    json_t *jobs;            /* a set */
    char *url;               /* of the newest build */
} Entry;

static void entry_free(void *pointer)
{
    Entry *entry = pointer;
    failure_free(entry->failure);
    g_ptr_array_unref(entry->builds);
    g_ptr_array_unref(entry->fingerprints);
    json_decref(entry->jobs);
    g_free(entry->url);
    g_free(entry);
}

static DigestGroup group_of(const Entry *entry)
{
    const Failure *failure = entry->failure;
    if (failure->class == CLASS_INFRASTRUCTURE)
        return DIGEST_INFRASTRUCTURE;
    if (failure->state != STATE_NEW)
        return failure->state == STATE_REGRESSED ? DIGEST_REGRESSED : DIGEST_KNOWN;
    if (!entry->on_a_branch && !failure->flaky)
        return DIGEST_PULL_REQUEST;
    return failure->generic && !failure->flaky ? DIGEST_UNEXPLAINED : DIGEST_NEW;
}

static int compare_entries(const void *first_pointer, const void *second_pointer)
{
    const Entry *first = *(Entry *const *)first_pointer;
    const Entry *second = *(Entry *const *)second_pointer;
    if (group_of(first) != group_of(second))
        return (int)group_of(first) - (int)group_of(second);
    return (int)second->builds->len - (int)first->builds->len;
}

/* Takes the failure. */
static void count_build(GPtrArray *entries, GHashTable *by_id, const Report *build,
                        Failure *failure)
{
    Entry *entry = g_hash_table_lookup(by_id, failure->id);
    if (!entry) {
        entry = g_new(Entry, 1);
        *entry = (Entry){failure, FALSE, names_new(), names_new(), json_object(), NULL};
        g_ptr_array_add(entries, entry);
        g_hash_table_insert(by_id, failure->id, entry);
    }
    entry->on_a_branch |= !build->pull_request;
    g_ptr_array_add(entry->builds, g_strdup(build->id));
    g_ptr_array_add(entry->fingerprints, g_strdup(failure->fingerprint));
    if (build->job)
        json_object_set_new(entry->jobs, build->job, json_true());
    g_free(entry->url);
    entry->url = g_strdup(build->url);
    if (entry->failure != failure)
        failure_free(failure);
}

/* Adds the title and address of a report under those keys. FALSE if the audience may not see it. */
static gboolean describe(json_t *object, const StoreView *view, const char *id,
                         const char *title_key, const char *url_key)
{
    g_autoptr(Report) report = id ? store_head(view->store, id) : NULL;
    if (!report || audience_of(report) > view->audience)
        return FALSE;
    if (report->title)
        json_object_set_new(object, title_key, text_to_json(report->title));
    if (report->url)
        json_object_set_new(object, url_key, text_to_json(report->url));
    return TRUE;
}

static void add_suspects(json_t *suspects, const StoreView *view, const Triage *triage)
{
    json_auto_t *json = triage ? triage_to_json(triage) : NULL;
    for (guint i = 0; triage && i < triage->suspects->len; i++) {
        json_t *suspect = json_array_get(json_object_get(json, "suspects"), i);
        if (describe(suspect, view, ((const Suggestion *)triage->suspects->pdata[i])->name, "title",
                     "url"))
            json_array_append(suspects, suspect);
    }
}

/* The first builds of a series are the nearest to its cause. They have no suspects once the failure
 * is known, but its issue keeps its own. */
static json_t *suspects_of(const StoreView *view, const Entry *entry)
{
    json_t *suspects = json_array();
    for (guint i = 0;
         i < MIN(entry->builds->len, BUILDS_ASKED_FOR_SUSPECTS) && !json_array_size(suspects);
         i++) {
        g_autoptr(Triage) triage =
            triage_of_failure(view->store, entry->builds->pdata[i], entry->fingerprints->pdata[i]);
        add_suspects(suspects, view, triage);
    }
    if (entry->failure->state == STATE_KNOWN && !json_array_size(suspects)) {
        g_autoptr(Reply) reply = store_reply(view->store, entry->failure->issue);
        g_autoptr(Triage) triage = reply->triage ? triage_deserialise(reply->triage) : NULL;
        add_suspects(suspects, view, triage);
    }
    return suspects;
}

static json_t *entry_to_json(const StoreView *view, const Entry *entry)
{
    json_t *json = failure_to_json(entry->failure);
    json_t *builds = json_array();
    for (guint i = 0; i < entry->builds->len; i++)
        json_array_append_new(builds, text_to_json(entry->builds->pdata[i]));
    json_t *jobs = json_array();
    for (void *job = json_object_iter(entry->jobs); job;
         job = json_object_iter_next(entry->jobs, job))
        json_array_append_new(jobs, text_to_json(json_object_iter_key(job)));
    json_object_update_new(json, json_pack("{ss so so so ss*}", "group",
                                           digest_group_names[group_of(entry)], "builds", builds,
                                           "jobs", jobs, "suspects", suspects_of(view, entry),
                                           "url", entry->url));
    describe(json, view, entry->failure->issue, "issue_title", "issue_url");
    return json;
}

json_t *digest_gather(Store *store, Audience audience, const char *project, gint64 since)
{
    const StoreView view = {store, audience};
    g_autoptr(GPtrArray) ids = runs_failed_since(store, audience, project, since);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *unexplained = json_array();
    for (guint i = 0; i < ids->len; i++) {
        g_autoptr(Report) build = store_head(store, ids->pdata[i]);
        if (!build)
            continue;
        g_autoptr(GPtrArray) failures = store_failures_of_report(store, audience, build->id);
        if (!failures->len)
            json_array_append_new(unexplained, json_pack("{ss ss* ss*}", "id", build->id, "job",
                                                         build->job, "url", build->url));
        while (failures->len)
            count_build(entries, by_id, build, g_ptr_array_steal_index(failures, 0));
    }
    g_ptr_array_sort(entries, compare_entries);
    json_t *failures = json_array();
    for (guint i = 0; i < entries->len; i++)
        json_array_append_new(failures, entry_to_json(&view, entries->pdata[i]));
    g_autofree char *start = timestamp_to_iso(since);
    return json_pack("{ss si so so}", "since", start, "builds", ids->len, "failures", failures,
                     "unexplained", unexplained);
}
