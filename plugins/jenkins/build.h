/* Reads one build into reports: its changes, and a run that passed or failed. A matrix build gives
 * a run for each of its configurations. */
#pragma once

#include "address.h"
#include "reading.h"

typedef struct {
    Reading reading; /* its `trouble` says why the build could not be read */
    gboolean running;
    gboolean passed;
    json_t *reports;
} BuildResult;

typedef struct {
    const BuildAddress *address;
    /* The job's, in a poll. Without it, no pass and no change is reported. */
    json_t *ledger;
    gint64 last_good;   /* the number of the last build that passed, or 0 */
    gboolean any_state; /* read its logs even if it has not failed */
    gboolean lenient;
    void (*done)(void *context, const BuildResult *result);
    void *context;
} BuildOrder;

/* Schedules the steps. The last of them calls `done`. */
void build_read(Flow *flow, const BuildOrder *order);
