#include "engine/dispatch.h"

#include "engine/state.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "reply/markup.h"

enum {
    /* After a crash, a post that was on its way gets this long to land before the bot looks. */
    LANDING_SECONDS = 11,
    CAP_RECHECK_SECONDS = 60,
    LONGEST_BACKOFF_SECONDS = 600,
    MAX_REFUSALS = 24,
};

gint64 backoff_seconds(int failures)
{
    return MIN((gint64)1 << CLAMP(failures - 1, 0, 20), LONGEST_BACKOFF_SECONDS);
}

void dispatch_free(Dispatch *dispatch)
{
    if (!dispatch)
        return;
    outbox_item_free(dispatch->item);
    g_free(dispatch->target);
    g_free(dispatch->url);
    g_free(dispatch->comment_id);
    g_free(dispatch->text);
    g_free(dispatch->advice);
    g_free(dispatch->digest);
    g_free(dispatch);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dispatch, dispatch_free)

static gboolean is_for_pull_request(const OutboxItem *item)
{
    return !g_str_equal(item->subject, item->destination);
}

/* The bot's choice is noted before it is made, so that it is never taken for a person's. */
static gboolean plan_act(Engine *engine, Dispatch *dispatch, Report *report, const Reply *reply)
{
    gboolean label = dispatch->item->action == OUTBOX_LABEL;
    const Policy *policy = engine_policy(engine, report->source);
    if (!policy || (label ? policy->label_above : policy->assign_above) <= 0 || reply->frozen ||
        report->closed_at || reply->quiet ||
        (label ? report->components : report->assignees)->len ||
        !report_is_new(engine, report, reply))
        return FALSE;
    names_add(label ? report->bot_components : report->bot_assignees, dispatch->item->argument);
    store_put_head(engine->store, report);
    dispatch->action.type = label ? CM_ADD_LABEL : CM_ASSIGN;
    dispatch->text = g_strdup(dispatch->item->argument);
    return TRUE;
}

static gboolean plan_comment(Engine *engine, Dispatch *dispatch, const Report *report,
                             const Reply *reply)
{
    g_autoptr(Wording) wording = wording_for(engine, report, reply);
    if (!wording || g_strcmp0(reply->sent, wording->digest) == 0)
        return FALSE;
    dispatch->text = advise_write(engine, engine_policy(engine, report->source), report,
                                  report->project, wording->advice, wording->recurrences);
    dispatch->advice = advice_serialise(wording->advice);
    dispatch->digest = g_strdup(wording->digest);
    dispatch->has_recurrences = wording->recurrences->total > 0;
    dispatch->counts_toward_cap = report->kind != REPORT_BUILD;
    if (!dispatch->comment_id)
        dispatch->comment_id = g_strdup(reply->comment_id);
    return TRUE;
}

static gboolean plan_pull_request_comment(Engine *engine, Dispatch *dispatch, const Report *build,
                                          const Reply *reply)
{
    g_autofree char *project = NULL;
    const Policy *policy =
        build->pull_request ? pull_request_policy(engine, build, &project) : NULL;
    if (!policy)
        return FALSE;
    g_autoptr(Advice) advice = advice_deserialise(reply->advice);
    dispatch->text = advise_write(engine, policy, build, project, advice, NULL);
    dispatch->digest = advice_digest(advice);
    dispatch->counts_toward_cap = TRUE;
    g_clear_pointer(&dispatch->url, g_free);
    return TRUE;
}

/* `search` is the result of looking for the bot's comment, or NULL if it has not looked. */
static Dispatch *plan(Engine *engine, const OutboxItem *item, const Result *search)
{
    const Policy *policy = engine_policy(engine, item->source);
    g_autoptr(Report) head = store_head(engine->store, item->subject);
    g_autoptr(Report) report =
        head ? store_report(engine->store, head->id, audience_of(head)) : NULL;
    if (!report || !policy || !policy->post)
        return NULL;
    g_autoptr(Reply) reply = store_reply(engine->store, report->id);
    g_autoptr(Dispatch) dispatch = g_new0(Dispatch, 1);
    dispatch->item = outbox_item_copy(item);
    dispatch->target = g_strdup(item->destination);
    dispatch->url = g_strdup(report->url);
    dispatch->comment_id = search ? g_strdup(search->text) : NULL;
    gboolean wanted = item->action != OUTBOX_COMMENT ? plan_act(engine, dispatch, report, reply)
                      : is_for_pull_request(item)
                          ? plan_pull_request_comment(engine, dispatch, report, reply)
                          : plan_comment(engine, dispatch, report, reply);
    if (!wanted)
        return NULL;
    CmActionType type = dispatch->comment_id ? CM_EDIT_COMMENT
                        : search             ? CM_CREATE_COMMENT
                                             : CM_FIND_COMMENT;
    dispatch->action =
        (CmAction){.type = item->action == OUTBOX_COMMENT ? type : dispatch->action.type,
                   .report = dispatch->target,
                   .url = dispatch->url,
                   .comment_id = dispatch->comment_id,
                   .marker = markup_marker(policy->markup),
                   .text = dispatch->text};
    return g_steal_pointer(&dispatch);
}

static gboolean over_cap(Engine *engine, const Dispatch *dispatch, gint64 now)
{
    const Policy *policy = engine_policy(engine, dispatch->item->source);
    if (dispatch->action.type != CM_FIND_COMMENT || !dispatch->counts_toward_cap ||
        outbox_posts_in_last_hour(engine->store, policy->source, now) < policy->max_posts_per_hour)
        return FALSE;
    if (now - engine->cap_logged_at >= SECONDS_PER_HOUR) {
        g_message("%s: the cap of %" G_GINT64_FORMAT " posts an hour is reached, so comments wait",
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

static Dispatch *commit(Engine *engine, Dispatch *dispatch, GError **error)
{
    if (store_commit(engine->store, error))
        return dispatch;
    dispatch_free(dispatch);
    return NULL;
}

Dispatch *dispatch_next(Engine *engine, const char *source, const GPtrArray *polling,
                        GError **error)
{
    Store *store = engine->store;
    gint64 now = timestamp_now();
    Dispatch *dispatch = NULL;
    store_begin(store);
    for (gint64 after = 0; !dispatch && !is_paused(engine, source, now);) {
        g_autoptr(OutboxItem) item = outbox_next(store, source, now, after);
        if (!item)
            break;
        after = item->key;
        if (item->held_by && names_contain(polling, item->held_by))
            continue;
        dispatch = plan(engine, item, NULL);
        if (!dispatch) {
            outbox_finish(store, item);
        } else if (over_cap(engine, dispatch, now)) {
            outbox_defer(store, item->key, now + CAP_RECHECK_SECONDS);
            g_clear_pointer(&dispatch, dispatch_free);
        }
    }
    return commit(engine, dispatch, error);
}

static void remember_comment(Engine *engine, const Dispatch *done, const char *id, gboolean deleted)
{
    if (is_for_pull_request(done->item) || !store_report_key(engine->store, done->target))
        return;
    g_autoptr(Reply) reply = store_reply(engine->store, done->target);
    if (id) {
        g_free(reply->comment_id);
        reply->comment_id = g_strdup(id);
    }
    reply->comment_deleted |= deleted;
    store_put_reply(engine->store, reply);
}

static Dispatch *after_search(Engine *engine, const Dispatch *done, const Result *search)
{
    g_autoptr(Reply) reply = store_reply(engine->store, done->target);
    gboolean deleted = reply->sent && !search->text;
    remember_comment(engine, done, search->text, deleted);
    Dispatch *next = deleted ? NULL : plan(engine, done->item, search);
    if (!next)
        outbox_finish(engine->store, done->item);
    else if (next->action.type == CM_CREATE_COMMENT)
        outbox_hold(engine->store, done->item->key, timestamp_now() + LANDING_SECONDS);
    return next;
}

static void after_comment(Engine *engine, const Dispatch *done, const Result *result)
{
    gboolean created = done->action.type == CM_CREATE_COMMENT;
    g_message("%s: %s %s", done->item->source, created ? "commented on" : "updated the comment on",
              done->target);
    if (created)
        remember_comment(engine, done, result->text, FALSE);
    if (done->counts_toward_cap && (created || !done->item->held_by))
        outbox_count_post(engine->store, done->item->source, timestamp_now());
    g_autoptr(Reply) reply = store_reply(engine->store, done->target);
    /* Advice was trimmed on its way out; what was posted is what stands. */
    g_autoptr(Report) report = store_report(engine->store, done->target, AUDIENCE_PRIVATE);
    g_autoptr(Wording) current = report && done->advice ? wording_for(engine, report, reply) : NULL;
    if (current) {
        g_free(reply->advice);
        reply->advice = advice_serialise(current->advice);
    }
    g_free(reply->sent);
    reply->sent = g_strdup(done->digest);
    g_free(reply->posted_text);
    reply->posted_text = g_strdup(done->text);
    if (done->has_recurrences)
        reply->recurred_at = timestamp_now();
    store_put_reply(engine->store, reply);
    if (!is_for_pull_request(done->item))
        respond_offer_comment(engine, done->target, done->item->source);
}

static void after_failure(Engine *engine, const Dispatch *done, const Result *result)
{
    Store *store = engine->store;
    const OutboxItem *item = done->item;
    gint64 now = timestamp_now();
    const char *problem = result->text ? result->text : "no cause was given";
    outbox_hold(store, item->key, result->outcome == CM_WAIT ? now + result->seconds + 1 : 0);
    if (result->outcome == CM_WAIT) {
        g_autofree char *key = pause_key(item->source);
        g_autofree char *until = g_strdup_printf("%" G_GINT64_FORMAT, now + result->seconds + 1);
        store_set_note(store, key, until);
        g_message("%s: posting waits for %" G_GINT64_FORMAT " s: %s", item->source, result->seconds,
                  problem);
    } else if (result->outcome == CM_RETRY) {
        gint64 pause = MAX(backoff_seconds(item->attempts + 1), result->seconds + 1);
        outbox_postpone(store, item->key, now + pause, problem);
        g_warning("%s: cannot post on %s, and will try again: %s", item->source, done->target,
                  problem);
    } else {
        outbox_postpone(store, item->key, now + SECONDS_PER_HOUR, problem);
        queues_set_aside(store, item->source, done->target, problem);
        if (item->action != OUTBOX_COMMENT || item->attempts >= MAX_REFUSALS)
            outbox_finish(store, item);
    }
}

Dispatch *dispatch_finish(Engine *engine, const Dispatch *done, const Result *result,
                          GError **error)
{
    CmActionType type = done->action.type;
    store_begin(engine->store);
    if (result->outcome == CM_DONE && type == CM_FIND_COMMENT)
        return commit(engine, after_search(engine, done, result), error);
    if (result->outcome == CM_DONE || result->outcome == CM_GONE)
        outbox_finish(engine->store, done->item);
    if (result->outcome == CM_DONE && done->item->action == OUTBOX_COMMENT)
        after_comment(engine, done, result);
    else if (result->outcome == CM_DONE)
        g_message("%s: %s %s on %s", done->item->source, type == CM_ASSIGN ? "assigned" : "set",
                  done->text, done->target);
    else if (result->outcome == CM_GONE)
        remember_comment(engine, done, NULL, type == CM_EDIT_COMMENT);
    else
        after_failure(engine, done, result);
    return commit(engine, NULL, error);
}
