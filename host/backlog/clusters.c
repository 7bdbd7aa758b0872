#include "backlog/clusters.h"

#include "backlog/apart.h"
#include "model/text.h"
#include "store/tracker_requests.h"

static const char *text_at(const json_t *twins, const char *key, size_t side)
{
    return json_string_value(json_array_get(json_object_get(twins, key), side));
}

static gboolean is_within(const json_t *twins, const char *project)
{
    return !project || (g_str_equal(text_at(twins, "projects", 0), project) &&
                        g_str_equal(text_at(twins, "projects", 1), project));
}

/* Clusters never join, and grow only by sure twins, so that no chain of likenesses forms. */
GPtrArray *clusters_of(const json_t *twins, const char *project)
{
    GPtrArray *clusters = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_issue = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(twins); i++) {
        json_t *each = json_array_get(twins, i);
        const char *earlier = text_at(each, "ids", 0), *later = text_at(each, "ids", 1);
        GPtrArray *of_earlier = g_hash_table_lookup(by_issue, earlier);
        GPtrArray *of_later = g_hash_table_lookup(by_issue, later);
        GPtrArray *cluster = of_earlier ? of_earlier : of_later;
        if (!is_within(each, project) || (of_earlier && of_later && of_earlier != of_later) ||
            (cluster && !json_is_true(json_object_get(each, "sure"))))
            continue;
        if (!cluster) {
            cluster = g_ptr_array_new();
            g_ptr_array_add(clusters, cluster);
        }
        g_ptr_array_add(cluster, each);
        g_hash_table_insert(by_issue, (char *)earlier, cluster);
        g_hash_table_insert(by_issue, (char *)later, cluster);
    }
    return clusters;
}

/* NULL for one that is closed, or that a person has asked to have closed. */
static Report *open_issue(Store *store, const char *id)
{
    g_autoptr(Report) report = store_report(store, id, AUDIENCE_PRIVATE);
    json_auto_t *closing = tracker_requests_find(store, REQUEST_CLOSE, id);
    return report && !report->closed_at && !report->duplicate_of && !closing
               ? g_steal_pointer(&report)
               : NULL;
}

static gboolean has_id(const void *report, const void *id)
{
    return g_str_equal(((const Report *)report)->id, id);
}

static gboolean is_member(GPtrArray *members, const char *id)
{
    return g_ptr_array_find_with_equal_func(members, id, has_id, NULL);
}

static void add_unless_kept_apart(Store *store, GPtrArray *members, const char *id)
{
    g_autoptr(Report) report = open_issue(store, id);
    for (guint i = 0; report && i < members->len; i++)
        if (issues_are_kept_apart(store, members->pdata[i], report))
            return;
    if (report)
        g_ptr_array_add(members, g_steal_pointer(&report));
}

/* Returns the surest twins that still stand, or NULL. */
static const json_t *gather_members(Store *store, const GPtrArray *cluster, GPtrArray *members)
{
    const json_t *surest = NULL;
    for (guint i = 0; i < cluster->len && !surest; i++) {
        g_ptr_array_set_size(members, 0);
        for (size_t side = 0; side < 2; side++)
            add_unless_kept_apart(store, members, text_at(cluster->pdata[i], "ids", side));
        surest = members->len == 2 ? cluster->pdata[i] : NULL;
    }
    for (guint i = 0; i < cluster->len && surest; i++) {
        const char *earlier = text_at(cluster->pdata[i], "ids", 0);
        const char *later = text_at(cluster->pdata[i], "ids", 1);
        gboolean has_earlier = is_member(members, earlier);
        if (has_earlier != is_member(members, later))
            add_unless_kept_apart(store, members, has_earlier ? later : earlier);
    }
    return surest;
}

static int count_comments(const Report *report)
{
    int count = 0;
    for (guint i = 0; i < report->pieces->len; i++) {
        const Piece *piece = report->pieces->pdata[i];
        count += !piece->attachment && !piece->bot;
    }
    return count;
}

/* Less than zero if `one` is the better to keep. `reason` says what decided. */
static int compare_worth(const Report *one, const Report *other, const char **reason)
{
    const struct {
        gint64 difference;
        const char *reason;
    } tests[] = {
        {one->private - other->private, "it is public"},
        {!one->assignees->len - !other->assignees->len, "it has an assignee"},
        {count_comments(other) - count_comments(one), "it has the most comments"},
        {one->created_at - other->created_at, "it is the oldest"},
    };
    gsize i = 0;
    while (i + 1 < G_N_ELEMENTS(tests) && !tests[i].difference)
        i++;
    *reason = tests[i].reason;
    return (tests[i].difference > 0) - (tests[i].difference < 0);
}

static int compare_members(const void *first, const void *second)
{
    const char *reason;
    return compare_worth(*(Report *const *)first, *(Report *const *)second, &reason);
}

json_t *cluster_to_json(Store *store, const GPtrArray *cluster, char *(*form)(const char *reason))
{
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)report_unref);
    const json_t *surest = gather_members(store, cluster, members);
    if (!surest)
        return NULL;
    g_ptr_array_sort(members, compare_members);
    const char *keep_reason;
    compare_worth(members->pdata[0], members->pdata[1], &keep_reason);
    json_t *issues = json_array(), *reasons = json_array();
    for (guint i = 0; i < members->len; i++)
        json_array_append_new(issues, text_to_json(((Report *)members->pdata[i])->id));
    for (size_t i = 0; text_at(surest, "reasons", i); i++) {
        g_autofree char *reason = form(text_at(surest, "reasons", i));
        json_array_append_new(reasons, text_to_json(reason));
    }
    return json_pack("{sO so sf so so ss}", "keep", json_array_get(issues, 0), "issues", issues,
                     "probability", json_number_value(json_object_get(surest, "probability")),
                     "evidence", json_deep_copy(json_object_get(surest, "evidence")), "reasons",
                     reasons, "keep_reason", keep_reason);
}
