#include "store/listings.h"

#include "model/text.h"
#include "store/decision_log.h"

GPtrArray *listing_oldest_first(Store *store, GHashTable *ids)
{
    json_auto_t *array = json_array();
    GHashTableIter place;
    g_hash_table_iter_init(&place, ids);
    for (void *id; g_hash_table_iter_next(&place, &id, NULL);)
        json_array_append_new(array, json_string(id));
    g_autofree char *list = json_to_line(array);
    return store_names(store,
                       "SELECT value FROM json_each(?) LEFT JOIN reports ON reports.id = value"
                       " ORDER BY created_at, reports.key, value",
                       "s", list);
}

GPtrArray *listing_of_project(Store *store, const char *project)
{
    return store_names(store, "SELECT id FROM reports WHERE project = ? ORDER BY key", "s",
                       project);
}

static GPtrArray *by_privacy(Store *store, const char *project, const char *source,
                             gboolean private)
{
    return store_names(store,
                       "SELECT id FROM reports WHERE (?1 IS NULL OR project = ?1)"
                       " AND (?2 IS NULL OR source = ?2) AND private = ?3",
                       "ssn", project, source, private);
}

GPtrArray *listing_public(Store *store, const char *project, const char *source)
{
    return by_privacy(store, project, source, FALSE);
}

GPtrArray *listing_private(Store *store, const char *project, const char *source)
{
    return by_privacy(store, project, source, TRUE);
}

GPtrArray *listing_latest_issues(Store *store, const char *project, int most)
{
    return store_names(
        store,
        "SELECT id FROM reports WHERE kind = 'issue' AND project = ifnull(?, project)"
        " ORDER BY created_at DESC, key DESC LIMIT ?",
        "sn", project, most);
}

GPtrArray *listing_expired_builds(Store *store, gint64 time, int most)
{
    return store_names(store,
                       "SELECT id FROM reports WHERE kind = 'build' AND created_at BETWEEN 1 AND ?"
                       " AND NOT " HAS_DECISIONS
                       " AND id NOT IN (SELECT value ->> 'target' AS target"
                       " FROM reports INDEXED BY reports_with_decisions, " ITS_DECISIONS
                       " WHERE " HAS_DECISIONS " AND target NOT NULL) LIMIT ?",
                       "in", time, most);
}

GPtrArray *listing_known_issues(Store *store)
{
    return store_names(
        store, "SELECT id FROM reports WHERE known_issue AND NOT closed_at ORDER BY key", "");
}

/* Fingerprints are hashes, so the first ones are as good as any. */
GPtrArray *listing_sample_of_failures(Store *store, int most)
{
    return store_names(store,
                       "SELECT DISTINCT report FROM (SELECT min(report) AS report FROM occurrences "
                       "WHERE NOT private"
                       " GROUP BY fingerprint ORDER BY fingerprint LIMIT ?)",
                       "n", most);
}

char *listing_first(Store *store)
{
    return store_text(store, "SELECT id FROM reports ORDER BY key", "");
}

char *listing_last_up_to(Store *store, gint64 key)
{
    return store_text(store, "SELECT id FROM reports WHERE key <= ? ORDER BY key DESC LIMIT 1", "i",
                      key);
}
