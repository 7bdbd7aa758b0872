#include "store/failures.h"

#include "store/journal.h"

#define COLUMNS                                                                                    \
    "id, class, state, issue, generic AS [generic flag], flaky AS [flaky flag],"                   \
    " muted AS [muted flag], occurrences, first_seen AS [first_seen time],"                        \
    " last_seen AS [last_seen time], runs, failed_runs, since, commit_range, confined_to,"         \
    " fingerprint, summary"

Audience store_widest_audience(Store *store)
{
    return journal_has_private_facts(store) ? AUDIENCE_PRIVATE : AUDIENCE_PUBLIC;
}

Audience store_stored_audience(Store *store, Audience audience)
{
    return audience == AUDIENCE_PRIVATE ? store_widest_audience(store) : audience;
}

static Failure *read_failure(Store *store, Audience audience, const char *id)
{
    json_auto_t *row =
        store_row(store, "SELECT " COLUMNS " FROM failures WHERE audience = ? AND id = ?", "ns",
                  audience, id);
    return row ? failure_from_json(row) : NULL;
}

Failure *store_failure(Store *store, Audience audience, const char *id)
{
    audience = store_stored_audience(store, audience);
    Failure *failure = read_failure(store, audience, id);
    if (failure)
        return failure;
    g_autofree char *successor = store_text(
        store,
        "SELECT iif(?1, private_failure, failure) AS id FROM (SELECT * FROM occurrences"
        " WHERE failure = ?2 UNION ALL SELECT * FROM occurrences INDEXED BY occurrences_renamed"
        " WHERE former NOT NULL AND instr(' ' || former || ' ', ' ' || ?2 || ' '))"
        " GROUP BY 1 HAVING id NOT NULL ORDER BY count(*) DESC, id LIMIT 1",
        "ns", audience, id);
    return successor ? read_failure(store, audience, successor) : NULL;
}

GPtrArray *store_failures_of_report(Store *store, Audience audience, const char *report)
{
    audience = store_stored_audience(store, audience);
    GPtrArray *failures = failures_new();
    g_autoptr(Rows) rows =
        store_query(store,
                    "SELECT id, fingerprint, summary, min(position) AS place FROM members"
                    " WHERE audience = ? AND report = ? GROUP BY id ORDER BY place",
                    "ns", audience, report);
    while (rows_next(rows)) {
        Failure *failure = read_failure(store, audience, rows_text(rows, 0));
        if (!failure)
            continue;
        g_free(failure->fingerprint);
        failure->fingerprint = g_strdup(rows_text(rows, 1));
        g_free(failure->summary);
        failure->summary = g_strdup(rows_text(rows, 2));
        g_ptr_array_add(failures, failure);
    }
    return failures;
}

char *store_failure_of_fingerprint(Store *store, Audience audience, const char *fingerprint)
{
    return store_text(
        store,
        "SELECT id FROM (SELECT id FROM members WHERE audience = ? AND fingerprint = ?"
        " LIMIT 1000) GROUP BY id ORDER BY count(*) DESC, id LIMIT 1",
        "ns", store_stored_audience(store, audience), fingerprint);
}

char *store_failure_anchor(Store *store, Audience audience, const char *id, char **fingerprint)
{
    g_autoptr(Rows) row =
        store_query(store,
                    "SELECT report, fingerprint FROM members JOIN reports ON reports.id = report"
                    " WHERE audience = ? AND members.id = ?"
                    " ORDER BY members.private, members.kind = 'build', time DESC LIMIT 1",
                    "ns", store_stored_audience(store, audience), id);
    if (!rows_next(row))
        return NULL;
    *fingerprint = g_strdup(rows_text(row, 1));
    return g_strdup(rows_text(row, 0));
}

gboolean store_put_failure(Store *store, Audience audience, const Failure *failure)
{
    const char *state = failure_state_names[failure->state];
    gboolean changed =
        store_number(store,
                     "SELECT state <> ?3 OR issue IS NOT ?4 OR flaky <> ?5 FROM failures"
                     " WHERE audience = ?1 AND id = ?2",
                     "nsssn", audience, failure->id, state, failure->issue, failure->flaky) != 0;
    store_run(store,
              "REPLACE INTO failures SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13,"
              " ?14, ?15, ?16, report, fingerprint, summary FROM (SELECT report, fingerprint,"
              " summary, prose, time FROM members WHERE audience = ?1 AND id = ?2"
              " ORDER BY time LIMIT 4) ORDER BY prose, time LIMIT 1",
              "nssssnnnniinnsss", audience, failure->id, failure_class_names[failure->class], state,
              failure->issue, failure->generic, failure->flaky, failure->muted,
              failure->occurrences, failure->first_seen, failure->last_seen, failure->runs,
              failure->failed_runs, failure->since, failure->commit_range, failure->confined_to);
    return changed;
}

void store_drop_empty_failure(Store *store, Audience audience, const char *id)
{
    store_run(store,
              "DELETE FROM failures WHERE audience = ?1 AND id = ?2"
              " AND NOT EXISTS (SELECT 1 FROM members WHERE audience = ?1 AND id = ?2)",
              "ns", audience, id);
}

void store_sweep_failures(Store *store, Audience audience)
{
    store_run(store,
              audience == AUDIENCE_PUBLIC
                  ? "DELETE FROM failures WHERE audience = 0"
                    " AND NOT EXISTS (SELECT 1 FROM occurrences WHERE failure = id)"
                  : "DELETE FROM failures WHERE audience = 1"
                    " AND NOT EXISTS (SELECT 1 FROM occurrences WHERE private_failure = id)",
              "");
    if (audience == AUDIENCE_PUBLIC)
        store_run(store,
                  "UPDATE occurrences AS old SET failure = (SELECT failure FROM occurrences"
                  " WHERE fingerprint = old.fingerprint AND failure NOT NULL)"
                  " WHERE failure IS NULL AND kind = 'build' AND NOT private"
                  " AND report NOT IN (SELECT id FROM reports)",
                  "");
}
