/* Runs, failed and passed, by pull request and by commit. A list holds reports without their
 * pieces, in the order of their starts, and the caller unrefs it. */
#pragma once

#include "store/store.h"

GPtrArray *runs_of_pull_request(Store *store, const char *pull_request);
gboolean runs_pull_request_has_failed(Store *store, const char *pull_request);
/* Those of the run's project, source, pull request and commit, from around its time. */
GPtrArray *runs_beside(Store *store, const Report *run);
/* Leaves the last run of each job in the list. */
void runs_keep_last_of_each_job(GPtrArray *runs);

/* The newest reports that show a failure. With `branches_only`, they are builds of no pull request.
 */
GPtrArray *runs_of_failure(Store *store, Audience audience, const char *failure,
                           const char *project, gboolean branches_only);
/* The ids of the failed builds since a time, oldest first. A NULL project stands for any. */
GPtrArray *runs_failed_since(Store *store, Audience audience, const char *project, gint64 since);

/* Notes a source's word on a pull request's newest commit. Returns whether that has changed. */
gboolean runs_note_head(Store *store, const char *pull_request, const char *commit, gint64 now);
/* Follows a project's new name in its pull requests' heads, comments and items in the outbox. */
void runs_rename_pull_requests(Store *store, const char *project, const char *to);
/* The pull request's newest commit, given its runs; NULL if none is known. The caller frees it. */
char *runs_newest_commit(Store *store, const char *pull_request, const GPtrArray *runs);
