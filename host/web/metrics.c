#include "web/metrics.h"

#include <microhttpd.h>

#include "runtime/source.h"

typedef struct {
    Exchange *exchange;
    GString *text;
} Scrape;

static void describe(GString *text, const char *name, const char *help)
{
    g_string_append_printf(text, "# HELP crashmatch_%s %s\n# TYPE crashmatch_%s %s\n", name, help,
                           name, g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

static void write_stored(Engine *engine, void *context)
{
    static const struct {
        const char *name;
        const char *help;
    } gauges[] = {
        {"reports", "Reports stored."},
        {"pending_triages", "Reports that wait for a triage."},
        {"pending_webhooks", "Webhooks stored and not yet handled."},
        {"outbox_items", "Actions that wait to be posted."},
        {"set_aside", "Things that could not be processed."},
    };
    const Scrape *scrape = context;
    json_auto_t *totals = queues_totals(engine_store(engine));
    if (!store_check(engine_store(engine), NULL))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(gauges); i++) {
        describe(scrape->text, gauges[i].name, gauges[i].help);
        g_string_append_printf(scrape->text, "crashmatch_%s %" JSON_INTEGER_FORMAT "\n",
                               gauges[i].name,
                               json_integer_value(json_object_get(totals, gauges[i].name)));
    }
}

static void write_sources(const Bot *bot, GString *text)
{
    static const struct {
        const char *name;
        const char *help;
        gsize offset;
    } series[] = {
        {"last_poll_timestamp_seconds", "When a poll last succeeded.",
         offsetof(CmSource, health.last_poll)},
        {"polls_total", "Polls.", offsetof(CmSource, counts.polls)},
        {"failed_polls_total", "Polls that failed.", offsetof(CmSource, counts.failed_polls)},
        {"requests_total", "HTTP requests sent.", offsetof(CmSource, counts.requests)},
        {"webhooks_total", "Webhooks accepted.", offsetof(CmSource, counts.webhooks)},
        {"refused_webhooks_total", "Webhooks with a wrong signature.",
         offsetof(CmSource, counts.refused_webhooks)},
        {"actions_total", "Searches, posts and edits tried.", offsetof(CmSource, counts.actions)},
        {"failed_actions_total", "Those that failed.", offsetof(CmSource, counts.failed_actions)},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(series); i++) {
        describe(text, series[i].name, series[i].help);
        for (guint j = 0; j < bot->sources->len; j++)
            g_string_append_printf(
                text, "crashmatch_%s{source=\"%s\"} %" G_GUINT64_FORMAT "\n", series[i].name,
                source_name(bot->sources->pdata[j]),
                G_STRUCT_MEMBER(guint64, bot->sources->pdata[j], series[i].offset));
    }
}

static void send_metrics(void *context)
{
    g_autofree Scrape *scrape = context;
    exchange_answer(scrape->exchange, MHD_HTTP_OK, "text/plain; version=0.0.4", scrape->text->str);
    g_string_free(scrape->text, TRUE);
}

void metrics_serve(Bot *bot, Exchange *exchange)
{
    Scrape *scrape = g_new(Scrape, 1);
    *scrape = (Scrape){exchange, g_string_new(NULL)};
    write_sources(bot, scrape->text);
    engine_thread_post(bot->thread, JOB_IN_TURN, write_stored, send_metrics, scrape);
}
