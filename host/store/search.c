#include "store/search.h"

#include "model/text.h"

void search_each_words(Store *store, WordsVisitor visit, void *context)
{
    g_autoptr(Rows) rows = store_query(store, "SELECT key, words FROM failure_words", "");
    while (rows_next(rows))
        visit(rows_number(rows, 0), rows_text(rows, 1), context);
}

/* The index holds all that the scan reads, and each term less makes it faster. */
#define TITLES(condition)                                                                          \
    "SELECT key FROM reports INDEXED BY reports_with_titles WHERE title NOT NULL AND " condition   \
    " ORDER BY created_at DESC"

GPtrArray *search_titles(Store *store, const char *project, const ValueTest *test)
{
    g_autoptr(Rows) rows =
        project ? store_query(store, TITLES("iif(project = ?, passes(?, title), FALSE)"), "st",
                              project, test)
                : store_query(store, TITLES("passes(?, title)"), "t", test);
    GPtrArray *ids = names_new();
    while (rows_next(rows))
        g_ptr_array_add(ids, store_text(store, "SELECT id FROM reports WHERE key = ?", "i",
                                        rows_number(rows, 0)));
    return ids;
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
