/* Actions that wait for a source to carry them out. An item's text is not queued: it is written
 * when the item is sent. */
#pragma once

#include "store/database.h"

typedef enum {
    OUTBOX_COMMENT,
    OUTBOX_LABEL,
    OUTBOX_ASSIGN,
    OUTBOX_PULL_REQUEST,
    OUTBOX_FILE_ISSUE,
    OUTBOX_REGRESSION_NOTE,
    OUTBOX_REOPEN,
    OUTBOX_CLOSE_AS_DUPLICATE,
    OUTBOX_RERUN,
} OutboxAction;

/* One item stands for each subject, destination, action and argument. */
typedef struct {
    gint64 key;        /* never given to another item */
    gint64 revision;   /* rises when the item is asked for again, or its report moves */
    char *subject;     /* what it is about */
    char *destination; /* where it is written */
    OutboxAction action;
    char *argument; /* such as a label or a login; NULL is stored as "" */
    char *source;
    char *held_by; /* it waits until all that this source is reading has been triaged */
    gint64 not_before;
    int attempts;
} OutboxItem;

OutboxItem *outbox_item_copy(const OutboxItem *item);
void outbox_item_free(OutboxItem *item);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutboxItem, outbox_item_free)

/* If the like is queued already, an item that is not held lifts its hold. */
void outbox_add(Store *store, const OutboxItem *item);
/* Items that are due, oldest first, after the one with key `after`. */
OutboxItem *outbox_next(Store *store, const char *source, gint64 now, gint64 after);
/* Sets a time that nothing may cut short, and ends the wait for `held_by`. */
void outbox_set_not_before(Store *store, gint64 key, gint64 not_before);
/* Backs off after a failure, which a new run cuts short. */
void outbox_postpone(Store *store, gint64 key, gint64 until, const char *problem);
/* The same, when nothing failed. */
void outbox_defer(Store *store, gint64 key, gint64 until);
/* Returns when the item was first refused. */
gint64 outbox_note_refusal(Store *store, gint64 key, gint64 now);
/* An item that was revised since it was read stays, and is due again. */
void outbox_finish(Store *store, const OutboxItem *item);
/* Removes what is queued of that action for the destination. */
void outbox_withdraw(Store *store, const char *destination, OutboxAction action);
void outbox_clear(Store *store, const char *source);

/* Whether an item that has failed fewer than `attempts` times is due by `time`. */
gboolean outbox_has_due(Store *store, const char *source, gint64 time, int attempts);
/* Whether the item is there, with the same destination. */
gboolean outbox_still_has(Store *store, const OutboxItem *item);
gboolean outbox_has(Store *store, const char *subject, OutboxAction action);
void outbox_count(Store *store, const char *source, gint64 *queued, gint64 *failed);
/* The source's oldest waiting actions. */
json_t *outbox_list(Store *store, const char *source, int most);

void outbox_count_post(Store *store, const char *source, gint64 now);
gint64 outbox_posts_in_last_hour(Store *store, const char *source, gint64 now);

/* Names of what is to be done only once, and has been; or with `dry`, has been printed. */
gboolean deeds_contain(Store *store, const char *deed, gboolean dry);
void deeds_add(Store *store, const char *deed, gboolean dry);
