/* The changes between two commits, among which the host looks for suspects. */
#pragma once

#include "github/base/section.h"

/* Schedules requests that submit the first-parent commits after `good`, up to `bad`, in the flow's
 * repository. A range that is too long or cannot be compared gives nothing. */
void range_read(Flow *flow, const char *good, const char *bad);
/* The same for one commit. */
void range_read_commit(Flow *flow, const char *hash);
/* The same for the ranges that a new issue states, so that they are known when it is triaged. A
 * bare one, "1a2b3c4..5d6e7f8", does not say whose it is, so a few other repositories are asked. */
void range_read_stated(Flow *flow, json_t *issue);
