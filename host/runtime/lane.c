#include "runtime/lane.h"

#include "model/text.h"
#include "runtime/task.h"

enum {
    QUEUE_RECHECK_MILLISECONDS = 1000,
    LEAST_MILLISECONDS_BETWEEN_POLLS = 1000,
    /* Items back off one by one, until this many failures in a row show that the source is down. */
    FAILURES_BEFORE_LANE_WAITS = 3,
    LONGEST_LANE_WAIT_SECONDS = 60,
    REFUSED_POLL_SECONDS = 300,
};

static guint64 now_of(const Lane *lane)
{
    return uv_now(lane->source->facilities->loop);
}

static void pause_for(Lane *lane, gint64 seconds)
{
    lane->due = lane->not_before = now_of(lane) + seconds * 1000;
}

static void wake_poll(void *lane)
{
    lane_wake(lane);
}

void lanes_add(Lanes *lanes, CmSource *source, const LaneType *type)
{
    Lane *lane = g_new(Lane, 1);
    *lane = (Lane){.lanes = lanes, .source = source_ref(source), .type = type};
    g_ptr_array_add(lanes->all, lane);
    if (type->kind == LANE_POLL) {
        source->wake = wake_poll;
        source->wake_context = lane;
    }
}

Lane *lanes_find(const Lanes *lanes, const CmSource *source, LaneKind kind)
{
    for (guint i = 0; i < lanes->all->len; i++) {
        Lane *lane = lanes->all->pdata[i];
        if (lane->source == source && lane->type->kind == kind)
            return lane;
    }
    return NULL;
}

void lanes_clear(Lanes *lanes)
{
    while (lanes->all->len) {
        g_autofree Lane *lane = g_ptr_array_steal_index(lanes->all, lanes->all->len - 1);
        lane->source->wake = NULL;
        source_unref(lane->source);
    }
}

static void rest(Lane *lane)
{
    lane->busy = FALSE;
    source_save_health(lane->source);
    if (lane->woken)
        lane->due = lane->not_before;
    lane_review(lane);
    lane->lanes->on_change(lane->lanes->context);
}

static void after_poll(Lane *lane, const Result *result)
{
    CmSource *source = lane->source;
    gint64 period = cfg_getint(source->section->options, "poll_seconds");
    const char *text = result_cause(result);
    gboolean failed = result->outcome >= CM_RETRY;
    source->counts.polls++;
    source->counts.failed_polls += failed;
    gboolean held_up = failed || (result->outcome == CM_WAIT && result->text);
    gboolean news = health_set_problem(&source->health, TOPIC_POLLING, held_up ? text : NULL);
    if (!held_up && news)
        g_message("%s: polling works again", source_name(source));
    if (!held_up)
        health_note_poll(&source->health, result->outcome == CM_DONE);

    if (result->outcome == CM_DONE) {
        lane->due = now_of(lane) + period * 1000;
        lane->not_before = now_of(lane) + LEAST_MILLISECONDS_BETWEEN_POLLS;
    } else if (result->outcome == CM_MORE) {
        pause_for(lane, 0);
    } else if (result->outcome == CM_WAIT) {
        pause_for(lane, MAX(result->seconds, 1));
        g_log(NULL, result->text ? G_LOG_LEVEL_MESSAGE : G_LOG_LEVEL_DEBUG,
              "%s: %s; the next poll is in %" G_GINT64_FORMAT " s", source_name(source), text,
              result->seconds);
    } else {
        pause_for(lane, result->outcome == CM_RETRY
                            ? backoff_seconds(lane->failures)
                            : MIN(period * lane->failures, MAX(period, REFUSED_POLL_SECONDS)));
        g_log(NULL, news ? G_LOG_LEVEL_WARNING : G_LOG_LEVEL_DEBUG, "%s: %s%s", source_name(source),
              text, result->outcome == CM_RETRY ? "; it will be tried again" : "");
    }
}

static void on_item(void *context)
{
    Lane *lane = context;
    g_clear_pointer(&lane->polling, g_ptr_array_unref);
    g_clear_pointer(&lane->result.text, g_free);
    if (lane->error) {
        g_warning("%s: %s; it will be tried again", source_name(lane->source),
                  lane->error->message);
        g_clear_error(&lane->error);
        lane->failures++;
        pause_for(lane, MIN(backoff_seconds(lane->failures), LONGEST_LANE_WAIT_SECONDS));
    }
    if (lane->item && lane->open) {
        lane->type->begin(lane);
        return;
    }
    if (lane->item)
        lane->type->free_item(g_steal_pointer(&lane->item));
    rest(lane);
}

static void record(Engine *engine, void *context)
{
    Lane *lane = context;
    void *next = lane->type->record(engine, lane);
    lane->type->free_item(lane->item);
    lane->item = next;
}

/* A search can work while every write is refused, so only a write ends the problem. */
static void note_action(CmSource *source, CmActionType type, const Result *result)
{
    gboolean failed = result->outcome == CM_RETRY || result->outcome == CM_REFUSED;
    source->counts.actions++;
    source->counts.failed_actions += failed;
    if (failed || result->outcome == CM_WAIT)
        health_set_problem(&source->health, TOPIC_POSTING, result_cause(result));
    else if (!action_is_search(type))
        health_set_problem(&source->health, TOPIC_POSTING, NULL);
}

static void after_item(Lane *lane, const Result *result)
{
    if (lane->type->kind == LANE_PUBLISH)
        note_action(lane->source, ((const Dispatch *)lane->item)->action.type, result);
    int extra_failures = lane->failures - FAILURES_BEFORE_LANE_WAITS;
    pause_for(lane, result->outcome == CM_WAIT ? result->seconds
                    : extra_failures > 0
                        ? MIN(backoff_seconds(extra_failures), LONGEST_LANE_WAIT_SECONDS)
                        : 0);
    lane->result = (Result){result->outcome, g_strdup(result->text), result->seconds};
    engine_thread_post(lane->source->facilities->thread, JOB_IN_TURN, record, on_item, lane);
}

static void on_task_done(const Result *result, void *context)
{
    Lane *lane = context;
    lane->task = NULL;
    if (!result) {
        if (lane->item)
            lane->type->free_item(g_steal_pointer(&lane->item));
        rest(lane);
        return;
    }
    gboolean failed = result->outcome == CM_RETRY ||
                      (lane->type->kind == LANE_POLL && result->outcome > CM_RETRY);
    lane->failures = failed ? lane->failures + 1 : 0;
    lane->outcome = result->outcome;
    if (lane->type->kind != LANE_POLL) {
        after_item(lane, result);
        return;
    }
    after_poll(lane, result);
    lane->lanes->on_poll(lane, lane->lanes->context);
    rest(lane);
}

CmTask *lane_new_task(Lane *lane, const char *link, gboolean requested)
{
    lane->task = task_new(lane->source, link, requested, on_task_done, lane);
    return lane->task;
}

static void take(Engine *engine, void *context)
{
    Lane *lane = context;
    lane->item = lane->type->take(engine, lane);
}

static GPtrArray *sources_in_mid_poll(const Lanes *lanes)
{
    GPtrArray *names = names_new();
    for (guint i = 0; i < lanes->all->len; i++) {
        const Lane *lane = lanes->all->pdata[i];
        if (lane->type->kind == LANE_POLL && lane->open && (lane->busy || lane->outcome == CM_MORE))
            names_add(names, source_name(lane->source));
    }
    return names;
}

void lane_review(Lane *lane)
{
    if (!lane->open || lane->busy || now_of(lane) < lane->due)
        return;
    lane->busy = TRUE;
    lane->woken = FALSE;
    if (lane->type->kind == LANE_POLL) {
        lane->type->begin(lane);
        return;
    }
    lane->due = now_of(lane) + QUEUE_RECHECK_MILLISECONDS;
    lane->polling = sources_in_mid_poll(lane->lanes);
    engine_thread_post(lane->source->facilities->thread, JOB_IN_TURN, take, on_item, lane);
}

void lane_wake(Lane *lane)
{
    lane->woken = TRUE;
    if (!lane->busy)
        lane->due = lane->not_before;
    lane->lanes->on_change(lane->lanes->context);
}
