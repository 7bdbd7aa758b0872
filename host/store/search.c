#include "store/search.h"

static void visit_rows(Rows *rows, TextVisitor visit, void *context)
{
    while (rows_next(rows))
        visit(rows_number(rows, 0), rows_text(rows, 1), context);
    rows_finish(rows);
}

void search_each_words(Store *store, TextVisitor visit, void *context)
{
    visit_rows(store_query(store, "SELECT key, words FROM failure_words", ""), visit, context);
}

void search_each_title(Store *store, const char *project, TextVisitor visit, void *context)
{
    visit_rows(store_query(store,
                           "SELECT key, title FROM reports"
                           " WHERE title IS NOT NULL AND (?1 IS NULL OR project = ?1)"
                           " ORDER BY created_at DESC",
                           "s", project),
               visit, context);
}

char *search_report_id(Store *store, gint64 key)
{
    return store_text(store, "SELECT id FROM reports WHERE key = ?", "i", key);
}

GPtrArray *search_ids_ending(Store *store, const char *ending, const char *project, int most)
{
    return store_names(store,
                       "SELECT id FROM reports WHERE key IN (SELECT key FROM reports"
                       "  WHERE substr(id, -length(?1)) = ?1 COLLATE NOCASE"
                       "  AND substr(id, -length(?1) - 1, 1) NOT GLOB '[0-9A-Za-z]')"
                       " AND (?2 IS NULL OR project = ?2)"
                       " ORDER BY kind <> 'issue', created_at DESC LIMIT ?3",
                       "ssn", ending, project, most);
}

GPtrArray *search_failed_reports(Store *store, const char *project, int most)
{
    return store_names(store,
                       "SELECT id FROM reports INDEXED BY reports_in_inbox WHERE kind <> 'change'"
                       " AND (?1 IS NULL OR project = ?1)"
                       " AND EXISTS (SELECT 1 FROM occurrences WHERE report = reports.id)"
                       " ORDER BY created_at DESC LIMIT ?2",
                       "sn", project, most);
}

gboolean search_report_text(Store *store, const char *id, TextTest test, void *context)
{
    g_autoptr(Rows) rows = store_query(store,
                                       "SELECT body FROM reports WHERE id = ?1"
                                       " UNION ALL SELECT body FROM pieces WHERE report = ?1",
                                       "s", id);
    while (rows_next(rows))
        if (rows_text(rows, 0) && test(rows_text(rows, 0), context))
            return TRUE;
    return FALSE;
}

GArray *search_keys_of_report(Store *store, const char *id)
{
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(Rows) rows =
        store_query(store, "SELECT words FROM occurrences WHERE report = ?", "s", id);
    while (rows_next(rows))
        g_array_append_vals(keys, &(gint64){rows_number(rows, 0)}, 1);
    return keys;
}
