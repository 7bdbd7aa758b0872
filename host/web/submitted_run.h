/* Reads the run that a request to POST /api/builds describes in its query. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Returns a `report` event that still lacks its id and perhaps its project, or NULL with `error`
 * set. `own_project`, unless NULL, is the only one that the client may name. */
json_t *submitted_run_read(GHashTable *query, const char *own_project, GError **error);
/* Completes the event. The ids that it gives are the source's own, so that a client can overwrite
 * no report of another. */
gboolean submitted_run_complete(json_t *run, const char *source, const char *default_project,
                                GError **error);
