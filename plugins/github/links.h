/* The addresses in a report that are evidence: attachments, workflow runs and commit ranges. */
#pragma once

#include "github/base/section.h"

/* Claims them, and allows the hosts that downloads redirect to. Logs why it refuses one. */
gboolean links_start(GitHub *github);
/* Schedules the reading of what `report` links. */
void links_fetch(Flow *flow, const char *url, const char *report);
