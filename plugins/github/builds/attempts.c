/* Polls keep a ring of cursors, one for the runs that were created in each hour. Webhooks come
 * while a poll is under way, so they keep a short list of their own. */
#include "github/builds/attempts.h"

enum { SECONDS_PER_HOUR = 3600, RING_HOURS = 91 * 24, MAX_ANNOUNCED = 500 };

gint64 run_attempt(const json_t *run)
{
    return MAX(number_at(run, "run_attempt"), 1);
}

static gint64 hour_of(const json_t *run)
{
    return MAX(time_at(run, "created_at"), 0) / SECONDS_PER_HOUR;
}

static json_t *sheet_of(Flow *flow, const json_t *run)
{
    g_autofree char *topic =
        g_strdup_printf("attempts %" G_GINT64_FORMAT, hour_of(run) % RING_HOURS);
    return repository_cursor(flow, topic);
}

static json_t *announced(Flow *flow)
{
    return repository_cursor(flow, "attempts announced");
}

static char *key_of(const json_t *run)
{
    return g_strdup_printf("%" G_GINT64_FORMAT, number_at(run, "id"));
}

static void note_in_ring(Flow *flow, const json_t *run, gint64 attempt)
{
    json_t *sheet = sheet_of(flow, run);
    g_autofree char *key = key_of(run);
    if (number_at(sheet, "hour") < hour_of(run)) {
        json_object_clear(sheet);
        set_number(sheet, "hour", hour_of(run));
    }
    set_number(sheet, key, attempt);
}

/* A run whose hour the ring has dropped is too old to be run again. */
gint64 attempts_last_read(Flow *flow, const json_t *run)
{
    const json_t *sheet = sheet_of(flow, run);
    g_autofree char *key = key_of(run);
    if (number_at(sheet, "hour") > hour_of(run))
        return run_attempt(run);
    gint64 by_webhook = number_at(announced(flow), key);
    if (flow->polling && by_webhook > number_at(sheet, key))
        note_in_ring(flow, run, by_webhook);
    return MAX(number_at(sheet, key), by_webhook);
}

void attempts_note_read(Flow *flow, const json_t *run)
{
    if (flow->polling) {
        note_in_ring(flow, run, run_attempt(run));
        return;
    }
    json_t *recent = announced(flow);
    g_autofree char *key = key_of(run);
    set_number(recent, key, run_attempt(run));
    if (json_object_size(recent) > MAX_ANNOUNCED)
        json_object_del(recent, json_object_iter_key(json_object_iter(recent)));
}
