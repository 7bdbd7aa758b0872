#include "runtime/hooks.h"

#include <microhttpd.h>

#include "runtime/headers.h"

typedef struct {
    uv_work_t work;
    Bot *bot;
    CmSource *source;
    Exchange *exchange;
    gboolean authentic;
} Arrival;

/* The webhooks that share one commit. */
typedef struct {
    Bot *bot;
    GPtrArray *arrivals;
    GError *error;
} Group;

static void store_waiting(Bot *bot);

static void arrival_free(Arrival *arrival)
{
    source_unref(arrival->source);
    g_free(arrival);
}

static void store_group(Engine *engine, void *context)
{
    Group *group = context;
    Store *store = engine_store(engine);
    store_begin_durable(store);
    for (guint i = 0; i < group->arrivals->len; i++) {
        const Arrival *arrival = group->arrivals->pdata[i];
        const GString *body = arrival->exchange->body;
        g_autofree char *headers = headers_to_lines(arrival->exchange->headers);
        g_autoptr(GBytes) bytes = g_bytes_new_static(body->str, body->len);
        deliveries_add(store, source_name(arrival->source),
                       &(Delivery){.headers = headers, .body = bytes});
    }
    store_commit(store, &group->error);
}

static void acknowledge(void *context)
{
    g_autofree Group *group = context;
    if (group->error)
        g_warning("a webhook is refused, and polling will make up for it: %s",
                  group->error->message);
    for (guint i = 0; i < group->arrivals->len; i++) {
        Arrival *arrival = group->arrivals->pdata[i];
        if (group->error) {
            exchange_refuse(arrival->exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "it cannot be stored");
        } else {
            exchange_answer(arrival->exchange, MHD_HTTP_ACCEPTED, "text/plain", "accepted\n");
            arrival->source->counts.webhooks++;
            Lane *lane = lanes_find(&group->bot->lanes, arrival->source, LANE_RECEIVE);
            if (lane)
                lane_wake(lane);
        }
        arrival_free(arrival);
    }
    g_ptr_array_unref(group->arrivals);
    g_clear_error(&group->error);
    group->bot->storing_arrivals = FALSE;
    store_waiting(group->bot);
}

static void store_waiting(Bot *bot)
{
    if (bot->storing_arrivals || !bot->arrivals->len)
        return;
    Group *group = g_new(Group, 1);
    *group = (Group){bot, bot->arrivals, NULL};
    bot->arrivals = g_ptr_array_new();
    bot->storing_arrivals = TRUE;
    engine_thread_post(bot->thread, JOB_URGENT, store_group, acknowledge, group);
}

static void verify(uv_work_t *work)
{
    Arrival *arrival = work->data;
    const Exchange *exchange = arrival->exchange;
    const CmDelivery delivery = {exchange->headers, g_hash_table_lookup(exchange->query, "token"),
                                 exchange->body->str, exchange->body->len};
    arrival->authentic = arrival->source->section->plugin->verify(arrival->source->self, &delivery);
}

static void after_verifying(uv_work_t *work, G_GNUC_UNUSED int status)
{
    Arrival *arrival = work->data;
    CmSource *source = arrival->source;
    if (arrival->authentic) {
        g_ptr_array_add(arrival->bot->arrivals, arrival);
        store_waiting(arrival->bot);
        return;
    }
    /* Logged at each power of two, so that a stranger cannot fill the log. */
    guint64 refused = ++source->counts.refused_webhooks;
    if ((refused & (refused - 1)) == 0)
        g_warning("%s: refused a webhook whose signature is wrong or missing (%" G_GUINT64_FORMAT
                  " so far)",
                  source_name(source), refused);
    exchange_refuse(arrival->exchange, MHD_HTTP_UNAUTHORIZED, "the signature is wrong or missing");
    arrival_free(arrival);
}

void hooks_receive(Bot *bot, const char *name, Exchange *exchange)
{
    CmSource *source = bot_source(bot, name);
    if (!source || !source->section->plugin->verify) {
        exchange_refuse(exchange, MHD_HTTP_NOT_FOUND, "no source takes webhooks here");
        return;
    }
    Arrival *arrival = g_new(Arrival, 1);
    *arrival = (Arrival){.bot = bot, .source = source_ref(source), .exchange = exchange};
    arrival->work.data = arrival;
    uv_queue_work(&bot->loop, &arrival->work, verify, after_verifying);
}
