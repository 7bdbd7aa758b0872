#include "store/progress.h"

void store_set_cursor(Store *store, const char *source, const char *key, const char *value)
{
    if (value)
        store_run(store, "REPLACE INTO cursors VALUES (?, ?, ?)", "sss", source, key, value);
    else
        store_run(store, "DELETE FROM cursors WHERE source = ? AND key = ?", "ss", source, key);
}

GHashTable *store_cursors(Store *store, const char *source)
{
    GHashTable *cursors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(Rows) rows =
        store_query(store, "SELECT key, value FROM cursors WHERE source = ?", "s", source);
    while (rows_next(rows))
        g_hash_table_insert(cursors, g_strdup(rows_text(rows, 0)), g_strdup(rows_text(rows, 1)));
    return cursors;
}

void store_watch_source(Store *store, const char *source, gboolean posting, gint64 now)
{
    store_run(store, "INSERT OR IGNORE INTO watches VALUES (?, '', ?, ?)", "sni", source, posting,
              now);
    store_run(store,
              "UPDATE watches SET since = iif(?2, ?3, since), posting = ?2"
              " WHERE source = ?1 AND posting <> ?2",
              "sni", source, posting, now);
}

void store_watch_project(Store *store, const char *source, const char *project, gint64 now)
{
    store_run(store,
              "INSERT OR IGNORE INTO watches SELECT source, ?2, posting, ?3 FROM watches"
              " WHERE source = ?1 AND project = ''",
              "ssi", source, project, now);
}

void store_rename_watches(Store *store, const char *project, const char *to)
{
    store_run(store, "UPDATE OR REPLACE watches SET project = ?2 WHERE project = ?1", "ss", project,
              to);
}

gint64 store_watched_since(Store *store, const char *source, const char *project)
{
    gint64 since = store_number(store,
                                "SELECT since FROM watches WHERE source = ? AND project IN ('', ?)"
                                " ORDER BY project DESC",
                                "ss", source, project);
    return since ? since : G_MAXINT64;
}
