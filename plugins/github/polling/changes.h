/* Merged pull requests, with the files that they touched. */
#pragma once

#include "github/base/section.h"

enum { CHANGES_PER_SLICE = 25 };

/* Makes a walk due if a listed pull request was merged since the last one began. */
void changes_notice(Flow *flow, const json_t *issue);
gboolean changes_are_due(Flow *flow);
/* Schedules a page of the walk. */
void changes_slice(Flow *flow);
gint64 changes_count(Flow *flow);
