/* The first reading of a repository's history. */
#pragma once

#include "github/base/section.h"

/* STAGE_CHANGES reads the workflow runs too. */
typedef enum { STAGE_ISSUES, STAGE_COMMENTS, STAGE_CHANGES, STAGE_DONE } Stage;

Stage backfill_stage(Flow *flow);
/* How many slices have been read, so that repositories can take turns. */
gint64 backfill_slices(Flow *flow);
void backfill_slice(Flow *flow);
/* Says that the backfill waits for the quota to reset. */
void backfill_tell_pause(Flow *flow);
