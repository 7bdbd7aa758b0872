/* Which of a project's reports the matcher is asked about. The caller owns the results. */
#pragma once

#include "store/store.h"

/* In SQL: whether a report has `duplicate_of`. An index holds those that do. */
#define MARKED_DUPLICATE "instr(head, char(34) || 'duplicate_of' || char(34, 58))"

/* The ids of the issues that are neither closed nor marked as duplicates, the oldest first.
 * `project` may be NULL. */
GPtrArray *backlog_open_issues(Store *store, const char *project);
/* The ids of the report and of the last ones before it of its project, kind and audience. */
GPtrArray *backlog_up_to(Store *store, const Report *report, int most);
/* The project with the most public issues, or NULL. */
char *backlog_busiest_project(Store *store);
