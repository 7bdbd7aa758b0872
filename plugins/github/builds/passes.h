/* Each job's latest pass on a watched branch. The host compares a failed log with that one's, whose
 * lines cannot be the cause. A `key` names a job within the source. */
#pragma once

#include "github/base/section.h"

void passes_note(Flow *flow, const char *key, const json_t *job);
/* Schedules the reading of that pass's log, unless the host has had one within a day. */
void passes_show_host(Flow *flow, const char *key);
