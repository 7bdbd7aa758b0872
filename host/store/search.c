#include "store/search.h"

void search_each_words(Store *store, WordsVisitor visit, void *context)
{
    g_autoptr(Rows) rows = store_query(store, "SELECT key, words FROM failure_words", "");
    while (rows_next(rows))
        visit(rows_number(rows, 0), rows_text(rows, 1), context);
}

GPtrArray *search_titles(Store *store, const char *project, const ValueTest *test)
{
    return store_names(store,
                       "SELECT id FROM reports INDEXED BY reports_with_titles WHERE title NOT NULL"
                       " AND iif(?1 IS NULL OR project = ?1, passes(?2, title), FALSE)"
                       " ORDER BY created_at DESC",
                       "st", project, test);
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
    g_autoptr(Rows) rows =
        store_query(store, "SELECT words FROM occurrences WHERE report = ?", "s", id);
    while (rows_next(rows))
        word_keys_add(keys, rows_number(rows, 0));
}
