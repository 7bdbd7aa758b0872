#include "store/trends.h"

#include "model/timestamp.h"

/* An issue is looked for among this many of a failure's first and last reports. */
#define SAMPLED_REPORTS "10"

GPtrArray *trends_commonest(Store *store, const char *project, gint64 since, int most)
{
    return store_names(
        store,
        "SELECT fingerprint FROM occurrences GROUP BY fingerprint"
        " HAVING max(leads) AND (?1 IS NULL OR max(project = ?1)) ORDER BY"
        " sum(time >= ?2 AND time < ?3) DESC, count(*) DESC, max(time) DESC LIMIT ?4",
        "siin", project, since, since + TREND_DAYS * SECONDS_PER_DAY, most);
}

GPtrArray *trends_search(Store *store, const char *text, int most)
{
    g_autoptr(GString) pattern = g_string_new(text);
    g_string_replace(pattern, "\\", "\\\\", 0);
    g_string_replace(pattern, "%", "\\%", 0);
    g_string_replace(pattern, "_", "\\_", 0);
    return store_names(
        store,
        "SELECT fingerprint FROM occurrences WHERE fingerprint IN (SELECT fingerprint"
        " FROM failure_words WHERE words LIKE '%' || ? || '%' ESCAPE '\\')"
        " GROUP BY fingerprint ORDER BY sum(leads) DESC, max(time) DESC LIMIT ?",
        "sn", pattern->str, most);
}

json_t *trends_totals(Store *store, const char *fingerprint)
{
    return store_row(store,
                     "SELECT fingerprint, (SELECT summary FROM occurrences WHERE fingerprint = ?1"
                     " ORDER BY time DESC LIMIT 1) AS summary, min(generic) AS [generic flag],"
                     " min(project) <> max(project) AS [across_projects flag],"
                     " count(*) AS total, min(nullif(time, 0)) AS [first_seen time],"
                     " max(time) AS [last_seen time] FROM occurrences WHERE fingerprint = ?1"
                     " GROUP BY fingerprint",
                     "s", fingerprint);
}

void trends_count_days(Store *store, const char *fingerprint, gint64 since, int days[TREND_DAYS])
{
    g_autoptr(Rows) rows = store_query(
        store, "SELECT time FROM occurrences WHERE fingerprint = ? AND time >= ? AND time < ?",
        "sii", fingerprint, since, since + TREND_DAYS * SECONDS_PER_DAY);
    while (rows_next(rows))
        days[(rows_number(rows, 0) - since) / SECONDS_PER_DAY]++;
}

#define BREAKDOWN(column)                                                                          \
    "SELECT " column " AS name, count(*) AS count, round(1.0 * count(*) / sum(count(*)) OVER (),"  \
    " 4) AS share FROM occurrences WHERE fingerprint = ? GROUP BY 1"                               \
    " ORDER BY name IS NULL, 2 DESC, 1 LIMIT ?"

json_t *trends_breakdown(Store *store, const char *fingerprint, Breakdown by, int most)
{
    static const char *const queries[] = {[BY_PROJECT] = BREAKDOWN("project"),
                                          [BY_PLATFORM] = BREAKDOWN("platform"),
                                          [BY_MACHINE] = BREAKDOWN("machine")};
    return store_rows(store, queries[by], "sn", fingerprint, most);
}

json_t *trends_occurrences(Store *store, const char *fingerprint, int most)
{
    return store_rows(store,
                      "SELECT report AS id, time AS [time time], seen.kind, seen.project, job,"
                      " platform, machine, seen.private AS [private flag],"
                      " substr(title, 1, 300) AS title, key AS [stored flag]"
                      " FROM occurrences seen LEFT JOIN reports ON reports.id = report"
                      " WHERE fingerprint = ? ORDER BY time DESC LIMIT ?",
                      "sn", fingerprint, most);
}

#define STORED_REPORTS                                                                             \
    "SELECT id FROM occurrences JOIN reports ON id = report WHERE fingerprint = ?"

char *trends_first_report(Store *store, const char *fingerprint)
{
    return store_text(store, STORED_REPORTS " ORDER BY time LIMIT 1", "s", fingerprint);
}

char *trends_last_report(Store *store, const char *fingerprint)
{
    return store_text(store, STORED_REPORTS " ORDER BY time DESC LIMIT 1", "s", fingerprint);
}

/* An imported build has no recurrences, so its triage is read too. */
GPtrArray *trends_issues(Store *store, const char *fingerprint, int most)
{
    return store_names(
        store,
        "WITH issues AS NOT MATERIALIZED"
        "  (SELECT report, time FROM occurrences WHERE fingerprint = ?1 AND kind = 'issue'),"
        " newest AS (SELECT report, kind FROM occurrences WHERE fingerprint = ?1"
        "  ORDER BY time DESC LIMIT " SAMPLED_REPORTS "),"
        " linked(id) AS (SELECT issue FROM recurrences WHERE fingerprint = ?1"
        "  UNION SELECT * FROM (SELECT report FROM issues ORDER BY time LIMIT " SAMPLED_REPORTS ")"
        "  UNION SELECT * FROM"
        "   (SELECT report FROM issues ORDER BY time DESC LIMIT " SAMPLED_REPORTS ")"
        "  UNION SELECT triage ->> '$.matches[0].id' FROM newest CROSS JOIN replies USING (report)"
        "   WHERE kind <> 'issue' AND known AND triage ->> '$.signatures[0].fingerprint' = ?1"
        "  UNION SELECT head ->> 'duplicate_of' FROM linked JOIN reports USING (id))"
        " SELECT id FROM linked CROSS JOIN reports USING (id) WHERE kind = 'issue'"
        " ORDER BY head ->> 'duplicate_of' IS NOT NULL, closed_at > 0, created_at LIMIT ?2",
        "sn", fingerprint, most);
}
