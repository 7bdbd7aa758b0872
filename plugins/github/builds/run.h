/* Reads a finished workflow run of the flow's repository, and submits a build for each job. */
#pragma once

#include "github/base/section.h"

/* Does `workflows` name it, by its name or its file's? */
gboolean run_is_watched(const Flow *flow, const json_t *run);
gboolean run_is_finished(const json_t *run);
/* The open pull request whose build it is, where the run itself tells; or NULL. */
json_t *run_open_pull(Flow *flow, const json_t *run);
/* What follows /repos/OWNER/REPO in its address. */
char *run_path(gint64 id);

/* Schedules the reading of the attempts that are new. Its builds are submitted all or none. One
 * that is `overdue` goes without the evidence that cannot be had. */
void run_read(Flow *flow, json_t *run, gboolean overdue);
/* The same for one from a webhook. Its latest attempt is read even if it is not new, since the
 * host answers what an event asks for. */
void run_read_announced(Flow *flow, json_t *run);
