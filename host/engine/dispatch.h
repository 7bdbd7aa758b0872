/* Turns the outbox into actions for a plugin, checking each item again as its turn comes. */
#pragma once

#include "engine/engine.h"

typedef struct {
    CmAction action;
    OutboxItem *item;
    gboolean searched; /* the bot has just looked for its own comment or issue, */
    gboolean found;    /* and it was there */

    const char *digest; /* of a comment that is edited in place */
    gboolean has_recurrences;
    gboolean counts_toward_cap;
    const char *deed; /* names what is to be done only once; may be NULL */
    GPtrArray *texts; /* owns what the fields above point to */
} Dispatch;

typedef struct {
    CmOutcome outcome;
    char *text;
    gint64 seconds;
} Result;

static inline const char *result_cause(const Result *result)
{
    return result->text ? result->text : "no cause was given";
}

void dispatch_free(Dispatch *dispatch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dispatch, dispatch_free)

/* Whether the action only looks for the bot's own comment or issue. */
static inline gboolean action_is_search(CmActionType type)
{
    return type == CM_FIND_COMMENT || type == CM_FIND_ISSUE;
}

/* Each of these returns the action to do now, or NULL. They are transactions of their own.
 * `polling` names the sources that are in the middle of a poll. */
Dispatch *dispatch_next(Engine *engine, const char *source, const GPtrArray *polling,
                        GError **error);
Dispatch *dispatch_finish(Engine *engine, const Dispatch *done, const Result *result,
                          GError **error);

/* Whether the source has an item to try by `time`, that has failed fewer than `attempts` times. */
gboolean dispatch_is_due(Engine *engine, const char *source, gint64 time, int attempts);

/* Seconds to wait after a number of failures in a row. */
gint64 backoff_seconds(int failures);
