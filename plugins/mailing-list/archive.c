/* Reads an archive over HTTP, a period a poll: a week of HyperKitty, or a month of pipermail.
 *
 * The cursor holds:
 *   url, days   the options that the rest applies to
 *   start       the first day or month of the history
 *   next        the first day or month that may still get mail
 *   looked      the day of the last look back for mail that a moderator held up
 *   again       by day or month that came damaged: its `tries`, and the `day` of the last
 *   versions    by month: the header that asks whether it has changed
 *   loaded      whether the history has been read */
#include "hyperkitty.h"
#include "intake.h"
#include "pipermail.h"

#include <errno.h>
#include <string.h>

#define POSITION_CURSOR "position"

enum {
    WEEK_DAYS = 7,
    OPEN_DAYS = 2, /* a day or month may get mail for this long after it begins or ends */
    LOOK_BACK_DAYS = 14,
    PROMPT_TRIES = 3, /* after these, once a day */
    MAX_UNPACKED_BYTES = 256 << 20,
};

typedef struct {
    gint64 first;
    gint64 end;
} Period;

typedef struct {
    Intake intake;
    List *list;
    Period period;
    char *name; /* of a month */
    char *url;
    gboolean packed; /* asking for pipermail's gzipped file */
    json_t *position;
    Mbox *mbox;
    char *version;
} Poll;

static void request_period(Poll *poll);

static void poll_free(void *pointer)
{
    Poll *poll = pointer;
    intake_clear(&poll->intake);
    json_decref(poll->position);
    mbox_free(poll->mbox);
    g_free(poll->name);
    g_free(poll->url);
    g_free(poll->version);
    g_free(poll);
}

static Poll *poll_new(List *list, CmTask *task)
{
    Poll *poll = g_new0(Poll, 1);
    poll->list = list;
    intake_init(&poll->intake, list, task, TRUE);
    list->site.host->own(task, poll, poll_free);
    return poll;
}

static gint64 today(void)
{
    return seconds_now() / SECONDS_PER_DAY;
}

/* The day or the month of some days ago. */
static gint64 unit_before(const List *list, gint64 days)
{
    gint64 day = MAX(0, today() - days);
    return list->kind == ARCHIVE_HYPERKITTY ? day : pipermail_month_of(day * SECONDS_PER_DAY);
}

static json_t *table_in(json_t *position, const char *key)
{
    if (!json_object_get(position, key))
        json_object_set_new(position, key, json_object());
    return json_object_get(position, key);
}

static char *key_of(gint64 unit)
{
    return g_strdup_printf("%" G_GINT64_FORMAT, unit);
}

static void plan_period(List *list, gint64 first, gint64 end)
{
    g_queue_push_tail(&list->periods, g_memdup2(&(Period){first, end}, sizeof(Period)));
}

static void plan_pass(List *list, json_t *position)
{
    gint64 first = number_at(position, "next");
    if (number_at(position, "looked") != today())
        first = MIN(first, unit_before(list, LOOK_BACK_DAYS));
    first = MAX(first, number_at(position, "start"));
    const char *key = NULL;
    json_t *failure = NULL;
    json_object_foreach (table_in(position, "again"), key, failure) {
        gint64 unit = g_ascii_strtoll(key, NULL, 10);
        if (unit < first &&
            (number_at(failure, "tries") < PROMPT_TRIES || number_at(failure, "day") != today()))
            plan_period(list, unit, unit + 1);
    }
    /* A sender's clock may be ahead. */
    gint64 end = unit_before(list, list->kind == ARCHIVE_HYPERKITTY ? -1 : 0) + 1;
    gint64 step = list->kind == ARCHIVE_HYPERKITTY ? WEEK_DAYS : 1;
    for (gint64 unit = MIN(first, end - 1); unit < end; unit += step)
        plan_period(list, unit, MIN(unit + step, end));
}

/* Returns whether this is news. */
static gboolean note_damage(Poll *poll, gboolean damaged)
{
    json_t *again = table_in(poll->position, "again");
    gboolean news = TRUE;
    for (gint64 unit = poll->period.first; unit < poll->period.end; unit++) {
        g_autofree char *key = key_of(unit);
        json_int_t tries = number_at(json_object_get(again, key), "tries");
        news = news && !tries;
        if (damaged)
            json_object_set_new(again, key,
                                json_pack("{sI sI}", "tries", MIN(tries + 1, PROMPT_TRIES), "day",
                                          (json_int_t)today()));
        else
            json_object_del(again, key);
    }
    return news;
}

static void note_progress(Poll *poll)
{
    List *list = poll->list;
    json_t *position = poll->position;
    gint64 next = number_at(position, "next");
    if (poll->period.first <= next)
        next = MAX(next, MIN(poll->period.end, unit_before(list, OPEN_DAYS)));
    json_object_set_new(position, "next", json_integer(next));
    if (poll->name && poll->period.first < next)
        json_object_del(table_in(position, "versions"), poll->name);
    gboolean loading = !json_object_get(position, "loaded");
    g_autofree char *status = g_strdup_printf("%u periods to read", list->periods.length);
    list->site.host->status(list->site.source, "backfill",
                            loading && list->periods.length ? status : NULL);
    if (list->periods.length)
        return;
    json_object_set_new(position, "looked", json_integer(today()));
    json_object_set_new(position, "loaded", json_true());
    if (loading)
        events_add_backfill(poll->intake.events, site_project(&list->site));
}

/* A period that came damaged is set aside for later, so that it cannot hold up the rest. */
static void end_period(Poll *poll, const char *damage)
{
    const Site *site = &poll->list->site;
    gboolean damaged = damage || poll->intake.incomplete;
    if (note_damage(poll, damaged) && damage)
        site_log(site, CM_LOG_WARNING, "%s: %s; it will be tried again", poll->url, damage);
    if (poll->name && !damaged)
        set_text(table_in(poll->position, "versions"), poll->name, poll->version);
    note_progress(poll);
    json_auto_t *stored = cursor_load(site, POSITION_CURSOR);
    if (!json_equal(stored, poll->position))
        events_add_cursor(poll->intake.events, POSITION_CURSOR, poll->position);
    intake_finish(&poll->intake, poll->list->periods.length ? CM_MORE : CM_DONE);
}

static void mailbox_read(void *context)
{
    Poll *poll = context;
    end_period(poll, mbox_damage(poll->intake.mbox));
}

static void read_mailbox(void *context, const CmResponse *response G_GNUC_UNUSED)
{
    Poll *poll = context;
    intake_read(&poll->intake, g_steal_pointer(&poll->mbox), poll->url, mailbox_read, poll);
}

static void parse_index(void *context, const CmResponse *response)
{
    Poll *poll = context;
    g_autofree char *folder = g_strconcat(poll->list->site.url, poll->name, "/", NULL);
    if (!response->error && response->status == 200)
        poll->intake.links = pipermail_links(response->body, folder);
}

/* A month's file does not say on which page each message is. */
static void request_index(Poll *poll)
{
    const Site *site = &poll->list->site;
    poll->intake.default_link = g_strconcat(site->url, poll->name, "/thread.html", NULL);
    CmRequest request = {.size = sizeof request, .url = poll->intake.default_link};
    site->host->request(poll->intake.client.task, &request, parse_index, read_mailbox, poll);
}

static void unpack_period(void *context, const CmResponse *response)
{
    Poll *poll = context;
    const CmHost *host = poll->list->site.host;
    if (!client_accept_data(&poll->intake.client, response))
        return;
    poll->mbox = mbox_new_from_bytes(response->body, response->body_length);
    if (!poll->mbox) {
        client_set_problem(&poll->intake.client, CM_RETRY, g_strerror(errno));
        return;
    }
    mbox_verify(poll->mbox, MAX_UNPACKED_BYTES);
    const char *tag = host->header(response->headers, "ETag");
    if (tag)
        poll->version = g_strconcat("If-None-Match: ", tag, NULL);
}

/* HyperKitty builds its export while it sends it, and one bad message can break either. */
static gboolean is_fault_of_period(const CmResponse *response)
{
    return response->status == 500 || (response->error && response->status == 200);
}

static void period_arrived(void *context, const CmResponse *response)
{
    Poll *poll = context;
    Client *client = &poll->intake.client;
    gboolean absent = poll->name && client->outcome == CM_GONE;
    if (absent && !poll->packed) {
        poll->packed = TRUE;
        request_period(poll);
    } else if (absent || response->status == 304) {
        end_period(poll, NULL);
    } else if (is_fault_of_period(response)) {
        end_period(poll, client->problem);
    } else if (client->problem) {
        g_queue_clear_full(&poll->list->periods, g_free);
        if (client->outcome == CM_GONE)
            client->outcome = CM_REFUSED;
        client_give_up(client);
    } else if (poll->name) {
        request_index(poll);
    } else {
        read_mailbox(poll, NULL);
    }
}

static void request_period(Poll *poll)
{
    const Site *site = &poll->list->site;
    const char *headers[] = {NULL, NULL};
    g_free(poll->url);
    if (poll->name) {
        poll->url = g_strconcat(site->url, poll->name, poll->packed ? ".txt.gz" : ".txt", NULL);
        headers[0] = find_text(table_in(poll->position, "versions"), poll->name);
    } else {
        poll->url = hyperkitty_export(site->url, poll->period.first, poll->period.end);
    }
    CmRequest request = {.size = sizeof request, .url = poll->url, .headers = headers};
    client_begin(&poll->intake.client, poll->url);
    site->host->request(poll->intake.client.task, &request, unpack_period, period_arrived, poll);
}

/* A new archive, or a longer history, loads the history again. */
static json_t *load_position(const List *list)
{
    const Site *site = &list->site;
    json_int_t days = site_number(site, "history_days");
    json_auto_t *stored = cursor_load(site, POSITION_CURSOR);
    if (g_strcmp0(find_text(stored, "url"), site->url) == 0 && days <= number_at(stored, "days"))
        return json_incref(stored);
    json_int_t start = unit_before(list, days);
    json_t *position = json_pack("{sI sI sI}", "days", days, "start", start, "next", start);
    set_text(position, "url", site->url);
    return position;
}

void archive_poll(List *list, CmTask *task)
{
    Poll *poll = poll_new(list, task);
    poll->position = load_position(list);
    if (!list->periods.length)
        plan_pass(list, poll->position);
    g_autofree Period *period = g_queue_pop_head(&list->periods);
    poll->period = *period;
    if (list->kind == ARCHIVE_PIPERMAIL)
        poll->name = pipermail_month_name(period->first);
    request_period(poll);
}

static void checked(void *context, const CmResponse *response)
{
    Poll *poll = context;
    Client *client = &poll->intake.client;
    gboolean hyperkitty = poll->list->kind == ARCHIVE_HYPERKITTY;
    if (hyperkitty)
        client_accept_data(client, response);
    else if (client_accept(client, response) && !strstr(response->body, ".txt"))
        client_set_problem(client, CM_REFUSED, "the page lists no monthly files of pipermail");
    if (client->problem)
        client_give_up(client);
    else
        client_finish(client, CM_DONE, hyperkitty ? "a HyperKitty list" : "a pipermail archive");
}

void archive_check(List *list, CmTask *task)
{
    Poll *poll = poll_new(list, task);
    poll->url = list->kind == ARCHIVE_HYPERKITTY
                    ? hyperkitty_export(list->site.url, today(), today() + 1)
                    : g_strdup(list->site.url);
    CmRequest request = {.size = sizeof request, .url = poll->url};
    client_begin(&poll->intake.client, poll->url);
    list->site.host->request(task, &request, NULL, checked, poll);
}
