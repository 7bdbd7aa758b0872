#include "store/filings.h"

#include "model/error.h"
#include "model/fields.h"
#include "store/failures.h"

#define SELECT_FILINGS                                                                             \
    "SELECT failure, audience, project, source, tracker, dry, requested, noticed_at, due_at,"      \
    " decided_at, topic, issue FROM filings"

/* A table of the ids that a row of `members` once had. */
#define FORMER_IDS "json_each('[' || replace(json_quote(former), ' ', '\",\"') || ']')"

static const char *const audience_names[] = {"public", "private", NULL};

static const Field fields[] = {
    FIELD(Filing, failure, FIELD_TEXT),
    CHOICE(Filing, audience, audience_names),
    FIELD(Filing, project, FIELD_TEXT),
    FIELD(Filing, source, FIELD_TEXT),
    FIELD(Filing, tracker, FIELD_TEXT),
    FIELD(Filing, requested, FIELD_FLAG),
    FIELD(Filing, noticed_at, FIELD_TIME),
    FIELD(Filing, decided_at, FIELD_TIME),
    FIELD(Filing, topic, FIELD_TEXT),
    FIELD(Filing, issue, FIELD_TEXT),
    {0},
};

void filing_free(Filing *filing)
{
    if (!filing)
        return;
    fields_clear(fields, filing);
    g_free(filing);
}

static Filing *read_next(Rows *rows)
{
    if (!rows_next(rows))
        return NULL;
    Filing *filing = g_new(Filing, 1);
    *filing = (Filing){.failure = g_strdup(rows_text(rows, 0)),
                       .audience = (Audience)rows_number(rows, 1),
                       .project = g_strdup(rows_text(rows, 2)),
                       .source = g_strdup(rows_text(rows, 3)),
                       .tracker = g_strdup(rows_text(rows, 4)),
                       .dry = rows_number(rows, 5) != 0,
                       .requested = rows_number(rows, 6) != 0,
                       .noticed_at = rows_number(rows, 7),
                       .due_at = rows_number(rows, 8),
                       .decided_at = rows_number(rows, 9),
                       .topic = g_strdup(rows_text(rows, 10)),
                       .issue = g_strdup(rows_text(rows, 11))};
    return filing;
}

static GPtrArray *read_all(Rows *rows)
{
    GPtrArray *filings = g_ptr_array_new_with_free_func((GDestroyNotify)filing_free);
    for (Filing *filing; (filing = read_next(rows));)
        g_ptr_array_add(filings, filing);
    return filings;
}

/* A former id that still names a failure was lost in a split, and leads to that one. */
Filing *filings_find(Store *store, Audience audience, const char *failure, const char *project)
{
    g_autoptr(Rows) row = store_query(
        store,
        SELECT_FILINGS " WHERE (audience <= ?1 OR project = ?3) AND failure IN (SELECT ?2"
                       " UNION SELECT failure FROM members WHERE ?4 AND audience = ?4 AND id = ?2"
                       " UNION SELECT value FROM members, " FORMER_IDS
                       " WHERE audience = ?4 AND members.id = ?2 AND former NOT NULL AND NOT EXISTS"
                       " (SELECT 1 FROM failures WHERE audience = ?4 AND failures.id = value))"
                       " ORDER BY issue IS NULL OR topic LIKE '" BURST_TOPIC "%', NOT requested,"
                       " topic IS NULL, key",
        "nssn", audience, failure, project, store_stored_audience(store, audience));
    return read_next(row);
}

GPtrArray *filings_of_topic(Store *store, const char *project, const char *topic)
{
    g_autoptr(Rows) rows =
        store_query(store, SELECT_FILINGS " WHERE topic = ? AND project = ? ORDER BY key", "ss",
                    topic, project);
    return read_all(rows);
}

GPtrArray *filings_waiting(Store *store, gint64 now)
{
    g_autoptr(Rows) rows =
        store_query(store,
                    SELECT_FILINGS " WHERE topic IS NULL AND project = (SELECT project FROM filings"
                                   " WHERE topic IS NULL AND due_at <= ?) ORDER BY key",
                    "i", now);
    return read_all(rows);
}

Filing *filings_shared_since(Store *store, const char *project, gint64 time)
{
    g_autoptr(Rows) row = store_query(
        store,
        SELECT_FILINGS " WHERE project = ? AND decided_at >= ? AND topic LIKE '" BURST_TOPIC "%'",
        "si", project, time);
    return read_next(row);
}

void filings_put(Store *store, const Filing *filing)
{
    store_run(store,
              "REPLACE INTO filings VALUES ((SELECT key FROM filings WHERE failure = ?1"
              " AND audience = ?2), ?1, ?2, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              "snsssnniiiss", filing->failure, filing->audience, filing->project, filing->source,
              filing->tracker, filing->dry, filing->requested, filing->noticed_at, filing->due_at,
              filing->decided_at, filing->topic, filing->issue);
}

void filings_remove(Store *store, const Filing *filing)
{
    store_run(store, "DELETE FROM filings WHERE failure = ? AND audience = ?", "sn",
              filing->failure, filing->audience);
}

void filings_rename_project(Store *store, const char *project, const char *to)
{
    store_run(store, "UPDATE filings SET project = ?2 WHERE project = ?1", "ss", project, to);
    store_run(store,
              "UPDATE OR REPLACE outbox SET destination = ?2, revision = revision + 1"
              " WHERE destination = ?1",
              "ss", project, to);
}

void filings_change_mode(Store *store, const char *tracker, gboolean posting)
{
    store_run(store, "DELETE FROM filings WHERE tracker = ? AND dry = ? AND issue IS NULL", "sn",
              tracker, posting);
}

void filings_write_key(Store *store, const char *report, json_t *line)
{
    g_autoptr(Rows) rows =
        store_query(store,
                    SELECT_FILINGS " WHERE issue NOT NULL AND failure IN (SELECT id FROM members"
                                   " WHERE report = ?1 UNION SELECT value FROM members, " FORMER_IDS
                                   " WHERE report = ?1) ORDER BY failure, audience",
                    "s", report);
    g_autoptr(GPtrArray) filings = read_all(rows);
    json_auto_t *list = json_array();
    for (guint i = 0; i < filings->len; i++)
        json_array_append_new(list, fields_write(fields, filings->pdata[i]));
    if (filings->len)
        json_object_set(line, "filings", list);
}

gboolean filings_read_key(Store *store, const json_t *line, GError **error)
{
    const json_t *list = json_object_get(line, "filings");
    for (size_t i = 0; i < json_array_size(list); i++) {
        g_autoptr(Filing) filing = g_new0(Filing, 1);
        if (!fields_read(fields, filing, json_array_get(list, i), error))
            return FALSE;
        if (!filing->failure || !filing->project || !filing->topic || !filing->issue)
            return fail(error, ERROR_INPUT,
                        "a filing needs a failure, a project, a topic and an issue");
        if (!store_number(store,
                          "SELECT issue NOT NULL FROM filings WHERE failure = ? AND audience = ?",
                          "sn", filing->failure, filing->audience))
            filings_put(store, filing);
    }
    return TRUE;
}

gint64 filings_count_issues(Store *store, const char *project, gint64 since)
{
    return store_number(store,
                        "SELECT count(DISTINCT topic) FROM filings WHERE project = ?"
                        " AND decided_at > ? AND NOT requested",
                        "si", project, since);
}

gint64 filings_count_candidates(Store *store, const Filing *like, gint64 from, gint64 to)
{
    return store_number(
        store,
        "SELECT count(*) FROM failures WHERE audience = ?1 AND first_seen BETWEEN ? AND ?"
        " AND state = 'new' AND class <> 'infrastructure' AND NOT generic AND EXISTS (SELECT 1"
        " FROM members JOIN reports ON reports.id = report WHERE audience = ?1"
        " AND members.id = failures.id AND members.project = ? AND members.kind = 'build'"
        " AND iif(json_valid(head), head ->> 'pull_request', NULL) IS NULL)",
        "niis", store_stored_audience(store, like->audience), from, to, like->project);
}
