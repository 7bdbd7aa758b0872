/* The pull request that a workflow run belongs to, and its newest commit. */
#pragma once

#include "github/base/section.h"

/* Is the run's code from another repository, or from one that has been deleted? */
gboolean run_is_of_fork(const json_t *run);
/* The open pull request into this repository that the run itself names, or NULL. */
json_t *run_named_pull(const json_t *run);

/* Schedules the search for a run's pull request, and sets the run's `pull` if it finds one. */
void pulls_find_for_run(Flow *flow, json_t *run);
/* Schedules requests that set the `files` of a pull request to their names, where GitHub can. */
void pulls_read_files(Flow *flow, json_t *pull);

void pulls_emit_head(Flow *flow, const json_t *pull);
/* The same for one from a webhook, which may be late, so the API is asked. */
void pulls_refresh_head(Flow *flow, json_t *pull);
