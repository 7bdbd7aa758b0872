/* A source does each kind of work in a lane of its own: one task at a time, with its own back-off.
 */
#pragma once

#include "engine/dispatch.h"
#include "runtime/source.h"

typedef enum { LANE_POLL, LANE_RECEIVE, LANE_FETCH, LANE_PUBLISH, LANE_COUNT } LaneKind;

typedef struct Lane Lane;

typedef struct {
    LaneKind kind;
    /* On the engine's thread: the next item, or NULL. The poll lane has none. */
    void *(*take)(Engine *engine, Lane *lane);
    void (*begin)(Lane *lane);
    /* On the engine's thread: records the result. It may return an item to do at once. */
    void *(*record)(Engine *engine, Lane *lane);
    GDestroyNotify free_item;
} LaneType;

/* The lanes of all sources, and who is told of them. */
typedef struct {
    GPtrArray *all;
    CmCallback on_change; /* a lane has come to rest, or was woken */
    void (*on_poll)(Lane *lane, void *context);
    void *context;
} Lanes;

struct Lane {
    Lanes *lanes;
    CmSource *source;
    const LaneType *type;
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
};

void lanes_add(Lanes *lanes, CmSource *source, const LaneType *type);
/* The source's lane of that kind, or NULL if a reload has replaced the source. */
Lane *lanes_find(const Lanes *lanes, const CmSource *source, LaneKind kind);
/* Removes every lane. They must be at rest. */
void lanes_clear(Lanes *lanes);

/* Starts the lane's next task if it is due. */
void lane_review(Lane *lane);
/* Makes it due now, or as soon as its pause ends. */
void lane_wake(Lane *lane);
/* For LaneType.begin. */
CmTask *lane_new_task(Lane *lane, const char *link, gboolean requested);
