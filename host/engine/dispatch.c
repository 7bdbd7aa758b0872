#include "engine/dispatch.h"

#include "engine/actions/actions.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "store/announce.h"

enum {
    /* After a crash, a post that was on its way gets this long to land before the bot looks. */
    LANDING_SECONDS = 11,
    CAP_RECHECK_SECONDS = 60,
    LONGEST_BACKOFF_SECONDS = 600,
};

static const ActionKind *const kinds[] = {
    [OUTBOX_COMMENT] = &advice_action,    [OUTBOX_LABEL] = &label_action,
    [OUTBOX_ASSIGN] = &label_action,      [OUTBOX_PULL_REQUEST] = &pull_request_action,
    [OUTBOX_FILE_ISSUE] = &filing_action, [OUTBOX_REGRESSION_NOTE] = &regression_note_action,
    [OUTBOX_REOPEN] = &reopen_action,     [OUTBOX_CLOSE_AS_DUPLICATE] = &duplicate_action,
    [OUTBOX_RERUN] = &rerun_action,
};

gint64 backoff_seconds(int failures)
{
    return MIN((gint64)1 << CLAMP(failures - 1, 0, 20), LONGEST_BACKOFF_SECONDS);
}

static gboolean over_cap(Engine *engine, const Policy *policy, const Dispatch *dispatch, gint64 now)
{
    if (!action_is_search(dispatch->action.type) || !dispatch->counts_toward_cap ||
        outbox_posts_in_last_hour(engine->store, policy->source, now) < policy->max_posts_per_hour)
        return FALSE;
    if (now - engine->cap_logged_at >= SECONDS_PER_HOUR) {
        announce(engine->store,
                 "%s: the cap of %" G_GINT64_FORMAT " posts an hour is reached, so comments wait",
                 policy->source, policy->max_posts_per_hour);
        engine->cap_logged_at = now;
    }
    return TRUE;
}

static char *pause_key(const char *source)
{
    return g_strconcat("pause ", source, NULL);
}

static gboolean is_paused(Engine *engine, const char *source, gint64 now)
{
    g_autofree char *key = pause_key(source);
    g_autofree char *until = store_note(engine->store, key);
    return until && g_ascii_strtoll(until, NULL, 10) > now;
}

gboolean dispatch_is_due(Engine *engine, const char *source, gint64 time, int attempts)
{
    return !is_paused(engine, source, time) &&
           outbox_has_due(engine->store, source, time, attempts);
}

/* Notes what a crash must not forget, and commits. */
static Dispatch *commit_attempt(Engine *engine, Dispatch *dispatch, GError **error)
{
    if (dispatch &&
        (dispatch->action.type == CM_CREATE_COMMENT || dispatch->action.type == CM_CREATE_ISSUE))
        outbox_set_not_before(engine->store, dispatch->item->key,
                              timestamp_now() + LANDING_SECONDS);
    if (store_commit(engine->store, error))
        return dispatch;
    dispatch_free(dispatch);
    return NULL;
}

Dispatch *dispatch_next(Engine *engine, const char *source, const GPtrArray *polling,
                        GError **error)
{
    Store *store = engine->store;
    const Policy *policy = engine_policy(engine, source);
    gint64 now = timestamp_now();
    Dispatch *dispatch = NULL;
    store_begin(store);
    for (gint64 after = 0;
         policy && policy->post && !dispatch && !is_paused(engine, source, now);) {
        g_autoptr(OutboxItem) item = outbox_next(store, source, now, after);
        if (!item)
            break;
        after = item->key;
        if (item->held_by && names_contain(polling, item->held_by))
            continue;
        dispatch = action_plan(engine, policy, kinds[item->action], item, NULL);
        if (!dispatch) {
            outbox_finish(store, item);
        } else if (over_cap(engine, policy, dispatch, now)) {
            outbox_defer(store, item->key, now + CAP_RECHECK_SECONDS);
            g_clear_pointer(&dispatch, dispatch_free);
        }
    }
    return commit_attempt(engine, dispatch, error);
}

static void after_failure(Engine *engine, const Dispatch *done, const Result *result)
{
    Store *store = engine->store;
    const OutboxItem *item = done->item;
    gint64 now = timestamp_now();
    const char *problem = result_cause(result);
    /* The plugin's pause replaces the one for a crash. It too may be for a post to land. */
    gboolean pauses = result->outcome == CM_WAIT || result->seconds > 0;
    outbox_set_not_before(store, item->key, pauses ? now + result->seconds + 1 : 0);
    if (result->outcome == CM_WAIT) {
        g_autofree char *key = pause_key(item->source);
        g_autofree char *until = g_strdup_printf("%" G_GINT64_FORMAT, now + result->seconds + 1);
        store_set_note(store, key, until);
        announce(store, "%s: posting waits for %" G_GINT64_FORMAT " s: %s", item->source,
                 result->seconds, problem);
    } else if (result->outcome == CM_RETRY) {
        outbox_postpone(store, item->key, now + backoff_seconds(item->attempts + 1), problem);
        announce_warning(store, "%s: cannot %s %s, and will try again: %s", item->source,
                         done->action.marker && done->action.report
                             ? "post on"
                             : action_verbs[done->action.type].to_do,
                         item->destination, problem);
    } else {
        outbox_postpone(store, item->key, now + SECONDS_PER_HOUR, problem);
        queues_set_aside(store, item->source, item->destination, problem);
        if (now - outbox_note_refusal(store, item->key, now) >= SECONDS_PER_DAY)
            outbox_finish(store, item);
    }
}

/* Returns the step after a search. */
static Dispatch *after_answer(Engine *engine, const Dispatch *done, const Result *result)
{
    const OutboxItem *item = done->item;
    const ActionKind *kind = kinds[item->action];
    gboolean searched = result->outcome == CM_DONE && action_is_search(done->action.type);
    gboolean acted = result->outcome == CM_DONE && !searched;
    if (acted)
        announce(engine->store, "%s: %s %s", item->source, action_verbs[done->action.type].done,
                 item->destination);
    if (acted && done->counts_toward_cap)
        outbox_count_post(engine->store, item->source, timestamp_now());
    if (done->deed && (acted || (searched && result->text)))
        deeds_add(engine->store, done->deed, FALSE);
    /* Its report may have been deleted or moved meanwhile. */
    gboolean stands = outbox_still_has(engine->store, item);
    if (!searched || !stands)
        outbox_finish(engine->store, item);
    if (stands && kind->record)
        kind->record(engine, done, result);
    if (!searched || !stands)
        return NULL;
    Dispatch *next = action_plan(engine, engine_policy(engine, item->source), kind, item, result);
    if (!next)
        outbox_finish(engine->store, item);
    return next;
}

Dispatch *dispatch_finish(Engine *engine, const Dispatch *done, const Result *result,
                          GError **error)
{
    store_begin(engine->store);
    if (result->outcome == CM_DONE || result->outcome == CM_GONE)
        return commit_attempt(engine, after_answer(engine, done, result), error);
    after_failure(engine, done, result);
    return commit_attempt(engine, NULL, error);
}
