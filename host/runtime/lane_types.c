#include "runtime/lane_types.h"

#include "model/timestamp.h"
#include "runtime/headers.h"
#include "runtime/task.h"
#include "store/announce.h"

/* With the back-off, about four hours. */
enum { MAX_ATTEMPTS = 32 };

static const CmPlugin *plugin_of(const Lane *lane)
{
    return lane->source->section->plugin;
}

/* When to try an item again, or 0 to give it up. */
static gint64 retry_time(const Result *result, int attempts)
{
    if (result->outcome == CM_WAIT)
        return timestamp_now() + result->seconds + 1;
    gboolean again = result->outcome == CM_RETRY && attempts < MAX_ATTEMPTS;
    return again ? timestamp_now() + backoff_seconds(attempts + 1) : 0;
}

static void report_trouble(Store *store, const Lane *lane, const char *subject, gint64 retry,
                           int attempts)
{
    const char *problem = result_cause(&lane->result);
    if (retry && attempts == 0)
        announce_warning(store, "%s: %s will be tried again: %s", source_name(lane->source),
                         subject, problem);
    else if (!retry && lane->result.outcome == CM_GONE)
        announce(store, "%s: %s is gone", source_name(lane->source), subject);
    else if (!retry && lane->result.outcome > CM_MORE)
        queues_set_aside(store, source_name(lane->source), subject, problem);
}

static void begin_poll(Lane *lane)
{
    plugin_of(lane)->poll(lane->source->self, lane_new_task(lane, NULL, FALSE));
}

static void *take_delivery(Engine *engine, Lane *lane)
{
    Delivery *delivery =
        deliveries_next(engine_store(engine), source_name(lane->source), timestamp_now());
    store_check(engine_store(engine), &lane->error);
    return delivery;
}

static void begin_delivery(Lane *lane)
{
    const Delivery *stored = lane->item;
    CmTask *task = lane_new_task(lane, NULL, stored->requested);
    gsize length = 0;
    const char *bytes = g_bytes_get_data(stored->body, &length);
    char *body = g_string_free(g_string_new_len(bytes ? bytes : "", (gssize)length), FALSE);
    CmHeaders *headers = headers_parse(stored->headers);
    CmDelivery *delivery = g_new(CmDelivery, 1);
    *delivery = (CmDelivery){.headers = headers, .body = body, .body_length = length};
    task_own(task, body, g_free);
    task_own(task, headers, (CmCallback)headers_free);
    task_own(task, delivery, g_free);
    plugin_of(lane)->receive(lane->source->self, task, delivery);
}

static void *record_delivery(Engine *engine, Lane *lane)
{
    Store *store = engine_store(engine);
    const Delivery *delivery = lane->item;
    gint64 retry = retry_time(&lane->result, delivery->attempts);
    store_begin(store);
    if (retry)
        deliveries_postpone(store, delivery, retry);
    else
        deliveries_remove(store, delivery);
    if (delivery->requested && lane->result.outcome == CM_DONE && lane->result.text)
        announce(store, "%s: %s", source_name(lane->source), lane->result.text);
    report_trouble(store, lane, "a webhook", retry, delivery->attempts);
    store_commit(store, &lane->error);
    return NULL;
}

static void *take_link(Engine *engine, Lane *lane)
{
    Link *link = links_next(engine_store(engine), source_name(lane->source), timestamp_now());
    store_check(engine_store(engine), &lane->error);
    return link;
}

static void begin_link(Lane *lane)
{
    const Link *link = lane->item;
    plugin_of(lane)->fetch(lane->source->self, lane_new_task(lane, link->url, FALSE), link->url,
                           link->report);
}

static void *record_link(Engine *engine, Lane *lane)
{
    Store *store = engine_store(engine);
    const Link *link = lane->item;
    gint64 retry = retry_time(&lane->result, link->attempts);
    store_begin(store);
    if (retry)
        links_postpone(store, link, retry);
    else
        engine_finish_link(engine, source_name(lane->source), link);
    report_trouble(store, lane, link->url, retry, link->attempts);
    store_commit(store, &lane->error);
    return NULL;
}

static void *take_action(Engine *engine, Lane *lane)
{
    return dispatch_next(engine, source_name(lane->source), lane->polling, &lane->error);
}

static void begin_action(Lane *lane)
{
    const Dispatch *dispatch = lane->item;
    CmTask *task = lane_new_task(lane, NULL, FALSE);
    if (plugin_of(lane)->actions & CM_ACTION(dispatch->action.type))
        plugin_of(lane)->publish(lane->source->self, task, &dispatch->action);
    else
        task_finish(task, CM_REFUSED, "the source's plugin does not offer this action", 0);
}

static void *record_action(Engine *engine, Lane *lane)
{
    return dispatch_finish(engine, lane->item, &lane->result, &lane->error);
}

const LaneType *lane_type(LaneKind kind)
{
    static const LaneType types[LANE_COUNT] = {
        [LANE_POLL] = {LANE_POLL, .begin = begin_poll},
        [LANE_RECEIVE] = {LANE_RECEIVE, take_delivery, begin_delivery, record_delivery,
                          (GDestroyNotify)delivery_free},
        [LANE_FETCH] = {LANE_FETCH, take_link, begin_link, record_link, (GDestroyNotify)link_free},
        [LANE_PUBLISH] = {LANE_PUBLISH, take_action, begin_action, record_action,
                          (GDestroyNotify)dispatch_free},
    };
    return &types[kind];
}
