/* Finds a repository's workflow runs by polling. GitHub lists them by creation, newest first, and
 * cannot tell which have changed. So each round walks back to where the last one began, and then
 * asks after the runs that were unfinished. Once an hour it walks back further, for reruns. */
#pragma once

#include "github/base/section.h"

enum { RUNS_PER_SLICE = 25 };

/* Schedules a part of this round's work, and clears the repository's `runs_due` after the last. */
void runs_live_slice(Flow *flow);

/* The runs that had finished before the bot was watching. */
gboolean runs_history_is_due(Flow *flow);
void runs_history_slice(Flow *flow);
gint64 runs_history_count(Flow *flow);
