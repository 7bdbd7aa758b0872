/* What a run that did not pass left behind: its console, failed tests and crash files. */
#pragma once

#include "facts.h"
#include "reading.h"

#define ARTIFACTS_FIELD "artifacts[relativePath]"

/* Schedules the steps that attach them to `report`, and then append it to `reports`. A run that was
 * aborted with no cause is left out, unless its console shows a time limit or `always` is set. */
void evidence_read(Reading *reading, json_t *run, json_t *report, gboolean always, json_t *reports);
