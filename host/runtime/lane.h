/* A source does each kind of work in a lane of its own: one task at a time, with its own back-off.
 */
#pragma once

#include "engine/dispatch.h"

typedef enum { LANE_POLL, LANE_RECEIVE, LANE_FETCH, LANE_PUBLISH, LANE_COUNT } LaneKind;

typedef struct {
    CmSource *source;
    LaneKind kind;
    gboolean open; /* it may start tasks */
    gboolean busy;
    gboolean woken;
    guint64 due;        /* on the loop's clock */
    guint64 not_before; /* a pause that waking does not cut short */
    int failures;       /* in a row */
    CmOutcome outcome;  /* of the last task */
    CmTask *task;

    /* These go to the engine's thread and back. */
    void *item;
    Result result;
    GPtrArray *polling;
    GError *error;
} Lane;

typedef struct {
    /* On the engine's thread: the next item, or NULL. The poll lane has none. */
    void *(*take)(Engine *engine, Lane *lane);
    void (*begin)(Lane *lane);
    /* On the engine's thread: records the result. It may return an item to do at once. */
    void *(*record)(Engine *engine, Lane *lane);
    GDestroyNotify free_item;
} LaneType;

const LaneType *lane_type(LaneKind kind);

void lane_init(Lane *lane, CmSource *source, LaneKind kind);
/* Starts the lane's next task if it is due. */
void lane_review(Lane *lane);
/* Makes it due now, or as soon as its pause ends. */
void lane_wake(Lane *lane);
/* For LaneType.begin. */
CmTask *lane_new_task(Lane *lane, const char *link, gboolean requested);
