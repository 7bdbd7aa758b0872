/* Groups of open issues that seem to be one. */
#pragma once

#include "store/store.h"

/* Groups what twins_find gave, the surest first. Each cluster is a GPtrArray of its twins, which
 * stay the list's. `project` may be NULL. The caller unrefs the result. */
GPtrArray *clusters_of(const json_t *twins, const char *project);
/* {"keep", "issues", "probability", "evidence", "reasons", "keep_reason"}, of the cluster's issues
 * as they stand now, or NULL if fewer than two are still open. `form` writes each reason, as
 * g_strdup would. */
json_t *cluster_to_json(Store *store, const GPtrArray *cluster, char *(*form)(const char *reason));
