#include "store/trends.h"

#include "store/failures.h"
#include "store/inbox.h"

/* Each audience's ids have a column and an index of their own. */
#define FOR_WIDEST_AUDIENCE(store, SQL)                                                            \
    (store_widest_audience(store) == AUDIENCE_PUBLIC ? SQL("failure") : SQL("private_failure"))

/* The ids of the failures whose own class, state or marks do not fit. */
static GPtrArray *unfit_failures(Store *store, const TrendsFilter *filter)
{
    gboolean with_muted = filter->words != NULL;
    if (!filter->class && !filter->state && !filter->mark)
        return store_names(store,
                           "SELECT id FROM failures INDEXED BY failures_muted"
                           " WHERE audience = ? AND muted AND NOT ?",
                           "nn", store_widest_audience(store), with_muted);
    return store_names(
        store,
        "SELECT id FROM failures WHERE audience = ?1 AND NOT (ifnull(class = ?2, TRUE)"
        " AND CASE ?4 WHEN 'muted' THEN muted WHEN 'flaky' THEN flaky AND NOT muted"
        "  ELSE NOT muted OR ?5 END"
        " AND CASE ?3 WHEN 'unowned' THEN state <> 'known' ELSE ifnull(state = ?3, TRUE) END)",
        "nsssn", store_widest_audience(store), filter->class, filter->state, filter->mark,
        with_muted);
}

void failure_counts_add(FailureCounts *counts, gint64 time, const TrendsFilter *filter)
{
    counts->total++;
    counts->recent += time && time >= filter->since && time < filter->until;
    counts->late += time >= filter->lately && time < filter->until;
    counts->first_seen = counts->first_seen ? counts->first_seen : time;
    counts->last_seen = time;
}

static void clear_counts(void *counts)
{
    g_free(((FailureCounts *)counts)->id);
}

/* SQLite would take longer to group these rows than to hand them over. */
#define SIGHTINGS(id)                                                                              \
    "SELECT " id ", time, iif(?2, words, leads) FROM occurrences WHERE " id " NOT NULL"            \
    " AND (?1 IS NULL OR project = ?1) ORDER BY " id ", time"
#define SIGHTINGS_OF_FEW(id)                                                                       \
    "SELECT " id ", time, words FROM occurrences WHERE (?1 IS NULL OR project = ?1) AND " id       \
    " IN (SELECT " id " FROM occurrences WHERE " id " NOT NULL AND passes(?2, words))"             \
    " ORDER BY " id ", time"

/* It pays to skip the failures that lack the words, unless many have them. */
static Rows *query_sightings(Store *store, const TrendsFilter *filter, const ValueTest *has_words)
{
    enum { FEW_WORDS = 2000 };
    if (filter->words && g_hash_table_size((WordKeys *)filter->words) <= FEW_WORDS)
        return store_query(store, FOR_WIDEST_AUDIENCE(store, SIGHTINGS_OF_FEW), "st",
                           filter->project, has_words);
    return store_query(store, FOR_WIDEST_AUDIENCE(store, SIGHTINGS), "sn", filter->project,
                       filter->words != NULL);
}

GArray *trends_count_failures(Store *store, const TrendsFilter *filter)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(FailureCounts));
    g_array_set_clear_func(list, clear_counts);
    if (filter->words && !g_hash_table_size((WordKeys *)filter->words))
        return list;
    g_autoptr(GPtrArray) unfit_ids = unfit_failures(store, filter);
    g_autoptr(GHashTable) unfit = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < unfit_ids->len; i++)
        g_hash_table_add(unfit, unfit_ids->pdata[i]);
    const ValueTest has_words = word_keys_test(filter->words);
    g_autoptr(Rows) rows = query_sightings(store, filter, &has_words);
    for (gboolean more = rows_next(rows); more;) {
        FailureCounts counts = {.id = g_strdup(rows_text(rows, 0)),
                                .by_text = filter->words != NULL};
        gboolean listed = FALSE;
        do {
            failure_counts_add(&counts, rows_number(rows, 1), filter);
            gint64 mark = rows_number(rows, 2);
            gboolean lists = filter->words ? word_keys_have(filter->words, mark) : mark != 0;
            listed = listed || lists;
            if (lists && counts.by_text)
                counts.by_text = word_keys_have(filter->words_by_text, mark);
        } while ((more = rows_next(rows)) && g_str_equal(rows_text(rows, 0), counts.id));
        if (listed && !g_hash_table_contains(unfit, counts.id))
            g_array_append_val(list, counts);
        else
            clear_counts(&counts);
    }
    return list;
}

#define TIMES(id) "SELECT time, project FROM occurrences WHERE " id " = ? ORDER BY time"

GArray *trends_times(Store *store, const char *failure, const char *project, gboolean *elsewhere)
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autofree char *first = NULL;
    *elsewhere = FALSE;
    g_autoptr(Rows) rows = store_query(store, FOR_WIDEST_AUDIENCE(store, TIMES), "s", failure);
    while (rows_next(rows)) {
        first = first ? first : g_strdup(rows_text(rows, 1));
        *elsewhere |= !g_str_equal(first, rows_text(rows, 1));
        if (!project || g_str_equal(project, rows_text(rows, 1)))
            g_array_append_vals(times, &(gint64){rows_number(rows, 0)}, 1);
    }
    return times;
}

#define BREAKDOWN(id)                                                                              \
    "SELECT name, count(*) AS count, round(1.0 * count(*) / sum(count(*)) OVER (), 4) AS share,"   \
    " count(*) OVER () AS names FROM (SELECT CASE ?3 WHEN 0 THEN project WHEN 1 THEN platform"     \
    "  WHEN 2 THEN machine ELSE job END AS name FROM occurrences WHERE " id " = ?1"                \
    "  AND (?2 IS NULL OR project = ?2) ORDER BY time DESC LIMIT ?4)"                              \
    " GROUP BY 1 ORDER BY name IS NULL, 2 DESC, 1 LIMIT ?5"

json_t *trends_breakdown(Store *store, const char *failure, const char *project, Breakdown by,
                         int most)
{
    return store_rows(store, FOR_WIDEST_AUDIENCE(store, BREAKDOWN), "ssnnn", failure, project, by,
                      BREAKDOWN_OCCURRENCES, most);
}

#define MACHINES(id)                                                                               \
    "SELECT machine AS name, count(*) AS count, count(*) OVER () AS names FROM occurrences"        \
    " WHERE " id " = ?1 AND (?2 IS NULL OR project = ?2) AND time >= ?3 AND machine NOT NULL"      \
    " GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?4"

json_t *trends_machines(Store *store, const char *failure, const char *project, gint64 since,
                        int most)
{
    return store_rows(store, FOR_WIDEST_AUDIENCE(store, MACHINES), "ssin", failure, project, since,
                      most);
}

#define OCCURRENCES(id)                                                                            \
    "SELECT report AS id, fingerprint, time AS [time time], seen.kind, seen.project, job,"         \
    " platform, machine, seen.private AS [private flag], " SHORT_TITLE ","                         \
    " key AS [stored flag] FROM (SELECT * FROM occurrences WHERE " id " = ?1"                      \
    "  AND (?2 IS NULL OR project = ?2) ORDER BY time DESC LIMIT ?4 OFFSET ?3) seen"               \
    " LEFT JOIN reports ON reports.id = report ORDER BY time DESC"

json_t *trends_occurrences(Store *store, const char *failure, const char *project, int offset,
                           int most)
{
    return store_rows(store, FOR_WIDEST_AUDIENCE(store, OCCURRENCES), "ssnn", failure, project,
                      offset, most);
}

#define FIRST_REPORT(id)                                                                           \
    "SELECT report FROM occurrences CROSS JOIN reports ON reports.id = report WHERE " id " = ?"    \
    " ORDER BY time"
#define LAST_REPORT(id) FIRST_REPORT(id) " DESC"

char *trends_first_report(Store *store, const char *failure)
{
    return store_text(store, FOR_WIDEST_AUDIENCE(store, FIRST_REPORT), "s", failure);
}

char *trends_last_report(Store *store, const char *failure)
{
    return store_text(store, FOR_WIDEST_AUDIENCE(store, LAST_REPORT), "s", failure);
}

#define FINGERPRINT(id)                                                                            \
    "SELECT fingerprint FROM occurrences WHERE +" id " = ? AND report = ? ORDER BY position"

char *trends_fingerprint_in(Store *store, const char *failure, const char *report)
{
    return store_text(store, FOR_WIDEST_AUDIENCE(store, FINGERPRINT), "ss", failure, report);
}

#define FAILURE(id) "SELECT " id " FROM occurrences WHERE report = ? AND fingerprint = ?"

char *trends_failure_in(Store *store, const char *report, const char *fingerprint)
{
    return store_text(store, FOR_WIDEST_AUDIENCE(store, FAILURE), "ss", report, fingerprint);
}

#define ISSUES(id)                                                                                 \
    "SELECT DISTINCT report FROM occurrences WHERE " id " = ? AND kind = 'issue'"                  \
    " ORDER BY time LIMIT ?"

GPtrArray *trends_issues(Store *store, const char *failure, int most)
{
    return store_names(store, FOR_WIDEST_AUDIENCE(store, ISSUES), "sn", failure, most);
}
