#include "store/backlog.h"

GPtrArray *backlog_open_issues(Store *store, const char *project)
{
    return store_names(store,
                       "SELECT id FROM reports WHERE kind = 'issue' AND NOT closed_at"
                       " AND (?1 IS NULL OR project = ?1) AND NOT " MARKED_DUPLICATE
                       " ORDER BY created_at, key",
                       "s", project);
}

GPtrArray *backlog_up_to(Store *store, const Report *report, int most)
{
    return store_names(store,
                       "SELECT id FROM reports WHERE project = ? AND kind = ? AND private = ?"
                       " AND created_at <= ? ORDER BY created_at DESC LIMIT ?",
                       "ssnin", report->project, report_kind_name(report->kind), report->private,
                       report->created_at, most);
}

char *backlog_busiest_project(Store *store)
{
    return store_text(store,
                      "SELECT project FROM reports WHERE kind = 'issue' AND NOT private"
                      " GROUP BY project ORDER BY count(*) DESC, project LIMIT 1",
                      "");
}
