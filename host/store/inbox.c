#include "store/inbox.h"

#include "store/backlog.h"

GPtrArray *inbox_ids(Store *store, const InboxFilter *filter, int most)
{
    gint64 until = G_MAXINT64;
    g_autoptr(Rows) last =
        store_query(store, "SELECT created_at FROM reports WHERE id = ?", "s", filter->before);
    if (rows_next(last))
        until = rows_number(last, 0);
    return store_names(
        store,
        "SELECT id FROM reports INDEXED BY reports_in_inbox WHERE kind <> 'change'"
        " AND (created_at, id) < (?1, ?2) AND (?3 IS NULL OR project = ?3)"
        " AND (?4 IS NULL OR source = ?4) AND (?5 IS NULL OR iif(id IN (SELECT id FROM reports"
        "  WHERE " MARKED_DUPLICATE "),"
        "  ?5 = 'known', EXISTS (SELECT 1 FROM replies INDEXED BY replies_by_verdict"
        "  WHERE known = (?5 = 'known') AND report = id AND triage IS NOT NULL)))"
        " ORDER BY created_at DESC, id DESC LIMIT ?6",
        "issssn", until, filter->before, filter->project, filter->source, filter->verdict, most);
}

json_t *inbox_heading(Store *store, const char *id)
{
    return store_row(store,
                     "SELECT id, kind, project, source, " SHORT_TITLE ","
                     " iif(url LIKE 'https://%' OR url LIKE 'http://%', url, NULL) AS url,"
                     " private AS [private flag], created_at AS [created_at time],"
                     " closed_at AS [closed_at time], head ->> 'duplicate_of' AS duplicate_of"
                     " FROM reports WHERE id = ?",
                     "s", id);
}

/* Steps from one name to the next, and so reads little of the index. */
GPtrArray *inbox_projects(Store *store)
{
    return store_names(store,
                       "WITH RECURSIVE found(name) AS (SELECT min(project) FROM reports UNION ALL"
                       " SELECT (SELECT min(project) FROM reports WHERE project > name) FROM found"
                       " WHERE name IS NOT NULL) SELECT name FROM found WHERE name IS NOT NULL",
                       "");
}

gint64 inbox_newest_time(Store *store, const char *project, gint64 now)
{
    return store_number(store,
                        "SELECT created_at FROM reports INDEXED BY reports_in_inbox"
                        " WHERE kind <> 'change' AND created_at <= ?2"
                        " AND (?1 IS NULL OR project = ?1) ORDER BY created_at DESC",
                        "si", project, now);
}

json_t *inbox_counts(Store *store)
{
    return store_row(store,
                     "SELECT (SELECT count(*) FROM reports) AS reports,"
                     " (SELECT count(*) FROM replies WHERE pending) AS pending_triages",
                     "");
}

gint64 inbox_report_count(Store *store)
{
    return store_number(store, "SELECT count(*) FROM reports", "");
}

gboolean inbox_has_private_issue(Store *store)
{
    return store_number(store, "SELECT 1 FROM reports WHERE kind = 'issue' AND private", "") != 0;
}

/* The projects are stepped through, since the index of kinds starts with them. */
gint64 inbox_last_failed_build(Store *store, const char *project)
{
    g_autoptr(GPtrArray) projects = inbox_projects(store);
    gint64 last = 0;
    for (guint i = 0; i < projects->len; i++) {
        gint64 time = project && !g_str_equal(project, projects->pdata[i])
                          ? 0
                          : store_number(store,
                                         "SELECT max((SELECT max(created_at) FROM reports WHERE "
                                         "project = ?1 AND kind = 'build'"
                                         " AND private = column1)) FROM (VALUES (0), (1))",
                                         "s", projects->pdata[i]);
        last = MAX(last, time);
    }
    return last;
}
