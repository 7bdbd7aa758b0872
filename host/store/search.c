#include "store/search.h"

#include "model/text.h"

static void add_keys(WordKeys *keys, Rows *rows)
{
    while (rows_next(rows))
        word_keys_add(keys, rows_number(rows, 0));
    rows_finish(rows);
}

void search_each_words(Store *store, const char *project, TextVisitor visit, void *context)
{
    g_autoptr(GHashTable) in_project = word_keys_new();
    if (project)
        add_keys(in_project, store_query(store, "SELECT words FROM occurrences WHERE project = ?",
                                         "s", project));
    g_autoptr(Rows) rows = store_query(store, "SELECT key, words FROM failure_words", "");
    while (rows_next(rows))
        if (!project || word_keys_have(in_project, rows_number(rows, 0)))
            visit(rows_number(rows, 0), rows_text(rows, 1), context);
}

void search_each_title(Store *store, const char *project, TextVisitor visit, void *context)
{
    g_autoptr(Rows) rows =
        store_query(store,
                    "SELECT key, title FROM reports INDEXED BY reports_with_titles"
                    " WHERE title NOT NULL AND (?1 IS NULL OR project = ?1)"
                    " ORDER BY created_at DESC",
                    "s", project);
    while (rows_next(rows))
        visit(rows_number(rows, 0), rows_text(rows, 1), context);
}

char *search_id_of_key(Store *store, gint64 key)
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

gboolean search_report_text(Store *store, const char *id, const ValueTest *test)
{
    return store_number(store,
                        "SELECT 1 FROM reports WHERE id = ?1 AND passes(?2, body)"
                        " UNION ALL SELECT 1 FROM pieces WHERE report = ?1 AND passes(?2, body)",
                        "st", id, test) != 0;
}

gboolean search_report_has_key(Store *store, const char *id, const WordKeys *keys)
{
    const ValueTest test = word_keys_test(keys);
    return store_number(store, "SELECT 1 FROM occurrences WHERE report = ? AND passes(?, words)",
                        "st", id, &test) != 0;
}

void search_keys_of_report(Store *store, const char *id, WordKeys *keys)
{
    add_keys(keys, store_query(store, "SELECT words FROM occurrences WHERE report = ?", "s", id));
}
