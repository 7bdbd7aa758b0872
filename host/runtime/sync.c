#include "runtime/sync.h"

#include "model/error.h"
#include "model/timestamp.h"

enum {
    MAX_FAILURES = 4,
    LONGEST_POLL_WAIT_SECONDS = 120,
    LONGEST_OUTBOX_WAIT_SECONDS = 12,
    MAX_OUTBOX_ATTEMPTS = 4,
    PROBE_MILLISECONDS = 250,
};

typedef enum { READING, TRIAGING, POSTING } Phase;

/* What the store holds for one source. */
typedef struct {
    const char *source;
    gboolean due[LANE_COUNT];
    gint64 queued;
    gint64 failed;
} Backlog;

typedef struct {
    Bot *bot;
    const Delivery *event;
    const char *event_source;
    Phase phase;
    gboolean probing;
    guint64 next_probe;
    gboolean finished;
    GArray *backlogs;
    GString *failed_sources;
    GError *error;
} Sync;

static void note_failure(Sync *sync, const char *source, const char *what)
{
    g_string_append_printf(sync->failed_sources, "%s%s: %s", sync->failed_sources->len ? "; " : "",
                           source, what);
}

static void on_poll(Lane *lane, void *context)
{
    gint64 wait = (gint64)(lane->due - uv_now(lane->source->facilities->loop)) / 1000;
    lane->open = lane->outcome == CM_MORE ||
                 (lane->outcome == CM_WAIT && wait <= LONGEST_POLL_WAIT_SECONDS) ||
                 (lane->outcome == CM_RETRY && lane->failures < MAX_FAILURES);
    if (!lane->open && lane->outcome == CM_WAIT)
        g_message("%s: this pass ends here, and the next carries on", source_name(lane->source));
    else if (!lane->open && lane->outcome != CM_DONE)
        note_failure(context, source_name(lane->source), "not everything could be read");
}

static void probe(Engine *engine, void *context)
{
    Sync *sync = context;
    Store *store = engine_store(engine);
    gint64 now = timestamp_now();
    if (sync->event)
        deliveries_add(store, sync->event_source, g_steal_pointer(&sync->event));
    for (guint i = 0; i < sync->backlogs->len; i++) {
        Backlog *backlog = &g_array_index(sync->backlogs, Backlog, i);
        Delivery *delivery = deliveries_next(store, backlog->source, now);
        Link *link = links_next(store, backlog->source, now);
        backlog->due[LANE_RECEIVE] = delivery != NULL;
        backlog->due[LANE_FETCH] = link != NULL;
        backlog->due[LANE_PUBLISH] = dispatch_is_due(
            engine, backlog->source, now + LONGEST_OUTBOX_WAIT_SECONDS, MAX_OUTBOX_ATTEMPTS);
        outbox_count(store, backlog->source, &backlog->queued, &backlog->failed);
        delivery_free(delivery);
        link_free(link);
    }
    store_check(store, &sync->error);
}

static gboolean has_work(Sync *sync)
{
    gboolean found = FALSE;
    for (guint i = 0; i < sync->backlogs->len; i++) {
        CmSource *source = sync->bot->sources->pdata[i];
        for (LaneKind kind = LANE_RECEIVE; kind < LANE_COUNT; kind++) {
            Lane *lane = lanes_find(&sync->bot->lanes, source, kind);
            guint64 latest = uv_now(&sync->bot->loop) + LONGEST_OUTBOX_WAIT_SECONDS * 1000L;
            lane->open &= lane->failures < MAX_FAILURES && lane->not_before <= latest;
            if (!lane->open || !g_array_index(sync->backlogs, Backlog, i).due[kind])
                continue;
            lane_wake(lane);
            found = TRUE;
        }
    }
    return found;
}

static void finish(Sync *sync)
{
    for (guint i = 0; i < sync->backlogs->len; i++) {
        const Backlog *backlog = &g_array_index(sync->backlogs, Backlog, i);
        if (backlog->queued)
            g_message("%s: %" G_GINT64_FORMAT " in the outbox will wait for a later pass",
                      backlog->source, backlog->queued);
        if (backlog->failed)
            note_failure(sync, backlog->source, "not everything could be posted");
    }
    sync->finished = TRUE;
    bot_stop(sync->bot);
}

static void after_probe(void *context)
{
    Sync *sync = context;
    Bot *bot = sync->bot;
    sync->probing = FALSE;
    if (bot->stopping)
        return;
    const char *trouble = engine_thread_trouble(bot->thread);
    if (!sync->error && trouble)
        fail(&sync->error, ERROR_STORAGE, "%s", trouble);
    if (sync->error) {
        bot_stop(bot);
    } else if (has_work(sync)) {
        sync->next_probe = uv_now(&bot->loop) + PROBE_MILLISECONDS;
    } else if (sync->phase == READING) {
        sync->phase = TRIAGING;
        engine_thread_respond(bot->thread);
    } else if (sync->phase == TRIAGING) {
        sync->phase = POSTING;
        bot_open_lanes(bot, LANE_PUBLISH);
    } else {
        finish(sync);
    }
    bot_review_soon(bot);
}

static void on_review(Bot *bot, void *context)
{
    Sync *sync = context;
    if (bot->stopping || sync->probing || !bot_lanes_rest(bot) ||
        uv_now(&bot->loop) < sync->next_probe)
        return;
    for (guint i = 0; i < bot->sources->len; i++)
        if (lanes_find(&bot->lanes, bot->sources->pdata[i], LANE_POLL)->open)
            return;
    sync->probing = TRUE;
    engine_thread_post(bot->thread, JOB_WHEN_IDLE, probe, after_probe, sync);
}

gboolean sync_run(Bot *bot, const char *event, GBytes *payload, GError **error)
{
    g_autoptr(GArray) backlogs = g_array_new(FALSE, TRUE, sizeof(Backlog));
    g_autoptr(GString) failed_sources = g_string_new(NULL);
    g_autofree char *headers = NULL;
    Sync sync = {.bot = bot, .backlogs = backlogs, .failed_sources = failed_sources};
    for (guint i = 0; i < bot->sources->len; i++) {
        const CmSource *source = bot->sources->pdata[i];
        g_array_append_val(backlogs, ((Backlog){.source = source_name(source)}));
        if (!event || sync.event_source || !source->section->plugin->receive)
            continue;
        sync.event_source = source_name(source);
        headers = g_strdup_printf("Content-Type: application/json\n%s: %s",
                                  source->section->plugin->event_header, event);
    }
    const Delivery delivery = {.headers = headers, .body = payload, .requested = TRUE};
    sync.event = event ? &delivery : NULL;
    if (event && !sync.event_source)
        return fail(error, ERROR_INPUT, "no configured source takes events");
    bot->on_review = on_review;
    bot->on_poll = on_poll;
    bot->observer = &sync;
    for (LaneKind kind = 0; kind < LANE_PUBLISH; kind++)
        bot_open_lanes(bot, kind);
    bot_run(bot);
    while (sync.probing)
        uv_run(&bot->loop, UV_RUN_ONCE);
    bot->on_review = NULL;
    if (sync.error) {
        g_propagate_error(error, sync.error);
        return FALSE;
    }
    if (!sync.finished)
        return fail(error, ERROR_INPUT, "the pass was interrupted; the next carries on");
    return !failed_sources->len || fail(error, ERROR_INPUT, "%s", failed_sources->str);
}
