/* Lists of reports for people to read, public and private alike. The caller owns the results. */
#pragma once

#include "store/database.h"

/* A column. The mark of the cut lets redaction know half of a secret. */
#define SHORT_TITLE "iif(length(title) > 300, substr(title, 1, 300) || '…', title) AS title"

/* A NULL field lets everything through. */
typedef struct {
    const char *project;
    const char *source;
    const char *verdict; /* "new" or "known" */
    const char *before;  /* the id of the last report on the page before */
} InboxFilter;

/* The ids of the newest issues, threads and builds. */
GPtrArray *inbox_ids(Store *store, const InboxFilter *filter, int most);
/* What names a report in a list, or NULL. */
json_t *inbox_heading(Store *store, const char *id);
/* The names of the projects that have reports. */
GPtrArray *inbox_projects(Store *store);
/* The time of the newest report that is not dated after `now`, or 0. `project` may be NULL. */
gint64 inbox_newest_time(Store *store, const char *project, gint64 now);
/* How many reports are stored, and how many wait for a triage. */
json_t *inbox_counts(Store *store);
gint64 inbox_report_count(Store *store);
gboolean inbox_has_private_issue(Store *store);
/* The time of the newest build that shows in the inbox, or 0. `project` may be NULL. */
gint64 inbox_last_failed_build(Store *store, const char *project);
