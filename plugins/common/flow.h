/* A flow runs one of the host's tasks as a list of steps. What a step schedules runs next, in order
 * and ahead of what was scheduled earlier, so a step reads like a function that calls others. The
 * task is finished when no step is left.
 *
 * Events and changed cursors are submitted together, after a failure too. So a step moves a cursor
 * only once the events that it covers have been emitted. */
#pragma once

#include "common/payload.h"
#include "common/site.h"

/* Each plugin defines this structure, with a FlowCore as its first member. */
typedef struct Flow Flow;
typedef struct Scheduled Scheduled;
typedef void (*Step)(Flow *flow, json_t *data);

typedef struct {
    Site *site;
    CmTask *task;
    gboolean submits_nothing;
    /* Called whenever no step is left. It may schedule more, and change the result. */
    void (*conclude)(Flow *flow);
    /* Releases what the plugin's own members hold. */
    void (*clear)(Flow *flow);

    CmOutcome outcome;
    char *text;
    gint64 seconds;

    /* The rest is flow.c's own. */
    GQueue steps;
    GQueue fresh;
    GQueue dropped;
    Scheduled *current;
    gboolean suspended;
    CmCallback work;
    CmCallback after_work;
    void *work_context;
    json_t *events;
    json_t *cursors;
    char *submission;
} FlowCore;

static inline FlowCore *flow_core(Flow *flow)
{
    return (FlowCore *)flow;
}

/* `size` is sizeof(Flow). The task owns the flow, whose other members start as zero. */
Flow *flow_new(size_t size, Site *site, CmTask *task);
/* Runs steps until one suspends the flow, or the task is finished. Takes a Flow. */
void flow_run(void *flow);

/* Keeps a reference to `data`, which may be NULL, until the step is over. */
void flow_then(Flow *flow, Step step, json_t *data);
/* The same for any state. `release`, unless NULL, is called when the step is over. */
void flow_then_with(Flow *flow, CmCallback step, void *state, GDestroyNotify release);
/* Schedules the release of state that the steps before it share. */
void flow_then_release(Flow *flow, void *state, GDestroyNotify release);

/* A step may wait for one thing at a time: for the host, as below, or for a request (request.h).
 * The callback that follows is part of the same step, and may wait for another. */
void flow_suspend(Flow *flow);
/* Calls `callback` as part of the suspended step, and runs on unless it suspends the flow again. */
void flow_resume(Flow *flow, CmCallback callback, void *context);
/* Calls `work` off the loop, and then `done`, which may be NULL. */
void flow_work(Flow *flow, CmCallback work, CmCallback done, void *context);
void flow_sleep(Flow *flow, guint64 milliseconds);

/* Drops the remaining steps. Their state is released when the task ends. */
void flow_fail(Flow *flow, CmOutcome outcome, const char *format, ...) G_GNUC_PRINTF(3, 4);
gboolean flow_has_failed(const Flow *flow);
void flow_set_result(Flow *flow, CmOutcome outcome, const char *text);

/* Takes `event`. */
void flow_emit(Flow *flow, const char *type, json_t *event);
/* Says that a project's history is loaded. */
void flow_emit_backfill(Flow *flow, const char *project);
/* Logs a line once what the flow has emitted is stored. */
void flow_announce(Flow *flow, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A cursor as an object, to be changed in place. One that is left empty is removed. */
json_t *flow_cursor(Flow *flow, const char *key);
/* Schedules a step that submits what has been emitted and changed by then. */
void flow_then_submit(Flow *flow);
