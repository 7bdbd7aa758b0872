/* Reads why jobs failed: their logs, their artifacts, and what GitHub noted about them. */
#pragma once

#include "github/base/section.h"

/* Schedules requests that put `attachments` and `notes` in the jobs. `reading` has the `run`'s id,
 * all its `jobs`, and the `failed` ones that are wanted. One with a `key` (see passes.h) gets a
 * best guess at its cause. A download that fails for now fails the flow, unless `reading` is
 * `overdue`. */
void evidence_read(Flow *flow, json_t *reading);
