/* A workflow run that a report links, as that report's evidence. */
#pragma once

#include "github/base/section.h"

/* Schedules the reading of one job, or with 0 of the run's first few that failed. */
void linked_run_read(Flow *flow, gint64 run, gint64 job, const char *report);
