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

static void request_period(void *pointer);

static void poll_free(void *pointer)
{
    Poll *poll = pointer;
    intake_clear(&poll->intake);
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
    list->index_seen = FALSE;
    gint64 first = number_at(position, "next");
    if (number_at(position, "looked") != today())
        first = MIN(first, unit_before(list, LOOK_BACK_DAYS));
    first = MAX(first, number_at(position, "start"));
    const char *key = NULL;
    json_t *failure = NULL;
    json_object_foreach (object_at(position, "again"), key, failure) {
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
    json_t *again = object_at(poll->position, "again");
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
    set_number(position, "next", next);
    if (poll->name && poll->period.first < next)
        json_object_del(object_at(position, "versions"), poll->name);
    gboolean loading = !json_object_get(position, "loaded");
    g_autofree char *status = g_strdup_printf("%u periods to read", list->periods.length);
    list->site.host->status(list->site.source, "backfill",
                            loading && list->periods.length ? status : NULL);
    if (list->periods.length)
        return;
    set_number(position, "looked", today());
    json_object_set_new(position, "loaded", json_true());
    if (loading)
        flow_emit_backfill(poll->intake.flow, site_project(&list->site));
}

/* A period that came damaged is set aside for later, so that it cannot hold up the rest. */
static void end_period(Poll *poll, const char *damage)
{
    const Site *site = &poll->list->site;
    gboolean damaged = damage || poll->intake.incomplete;
    if (note_damage(poll, damaged) && damage)
        site_log(site, CM_LOG_WARNING, "%s: %s; it will be tried again", poll->url, damage);
    if (poll->name && !damaged)
        set_text(object_at(poll->position, "versions"), poll->name, poll->version);
    note_progress(poll);
    flow_set_result(poll->intake.flow, poll->list->periods.length ? CM_MORE : CM_DONE, NULL);
}

static void mailbox_read(void *context)
{
    Poll *poll = context;
    end_period(poll, mbox_damage(poll->intake.mbox));
}

static void read_mailbox(void *context, Answer *answer G_GNUC_UNUSED)
{
    Poll *poll = context;
    intake_then_read(&poll->intake, g_steal_pointer(&poll->mbox), poll->url);
    flow_then_with(poll->intake.flow, mailbox_read, poll, NULL);
}

static void parse_month_page(void *context, Answer *answer)
{
    Poll *poll = context;
    g_autofree char *folder = g_strconcat(poll->list->site.url, poll->name, "/", NULL);
    poll->intake.links = pipermail_links(answer->response->body, folder);
}

/* A month's file does not say on which page each message is. */
static void request_month_page(Poll *poll)
{
    poll->intake.default_link = g_strconcat(poll->list->site.url, poll->name, "/thread.html", NULL);
    request_bytes(poll->intake.flow, &(CmRequest){.url = poll->intake.default_link},
                  parse_month_page, read_mailbox, poll);
}

static void unpack_period(void *context, Answer *answer)
{
    Poll *poll = context;
    if (!answer_expect_data(poll->intake.flow, answer))
        return;
    poll->mbox = mbox_new_from_bytes(answer->response->body, answer->response->body_length);
    if (!poll->mbox) {
        answer_set_problem(answer, CM_RETRY, g_strerror(errno));
        return;
    }
    mbox_verify(poll->mbox, MAX_UNPACKED_BYTES);
    const char *tag = poll->list->site.host->header(answer->response->headers, "ETag");
    if (tag)
        poll->version = g_strconcat("If-None-Match: ", tag, NULL);
}

static void give_up(Poll *poll, Answer *answer)
{
    g_queue_clear_full(&poll->list->periods, g_free);
    if (answer->outcome == CM_GONE)
        answer_set_problem(answer, CM_REFUSED, "HTTP 404: there is no such list; check archive");
    answer_fail(poll->intake.flow, answer);
}

static void index_arrived(void *context, Answer *answer)
{
    Poll *poll = context;
    poll->list->index_seen = answer->outcome != CM_GONE;
    if (poll->list->index_seen)
        end_period(poll, NULL);
    else
        give_up(poll, answer);
}

/* A month with no mail has no file, and neither has a list that does not exist. */
static void end_empty_month(Poll *poll)
{
    if (poll->list->index_seen)
        end_period(poll, NULL);
    else
        request_bytes(poll->intake.flow, &(CmRequest){.url = poll->list->site.url}, NULL,
                      index_arrived, poll);
}

/* HyperKitty builds its export while it sends it, and one bad message can break either. */
static gboolean is_fault_of_period(const Answer *answer)
{
    return answer->status == 500 || answer->response->partial_status == 200;
}

static void period_arrived(void *context, Answer *answer)
{
    Poll *poll = context;
    gboolean absent = poll->name && answer->outcome == CM_GONE;
    poll->list->index_seen |= !answer->problem || answer->status == 304;
    if (absent && !poll->packed) {
        poll->packed = TRUE;
        request_period(poll);
    } else if (absent) {
        end_empty_month(poll);
    } else if (answer->status == 304) {
        end_period(poll, NULL);
    } else if (is_fault_of_period(answer)) {
        end_period(poll, answer->problem);
    } else if (answer->problem) {
        give_up(poll, answer);
    } else if (poll->name) {
        request_month_page(poll);
    } else {
        read_mailbox(poll, NULL);
    }
}

static void request_period(void *pointer)
{
    Poll *poll = pointer;
    const Site *site = &poll->list->site;
    const char *headers[] = {NULL, NULL};
    g_free(poll->url);
    if (poll->name) {
        poll->url = g_strconcat(site->url, poll->name, poll->packed ? ".txt.gz" : ".txt", NULL);
        headers[0] = find_text(object_at(poll->position, "versions"), poll->name);
    } else {
        poll->url = hyperkitty_export(site->url, poll->period.first, poll->period.end);
    }
    request_bytes(poll->intake.flow, &(CmRequest){.url = poll->url, .headers = headers},
                  unpack_period, period_arrived, poll);
}

/* A new archive, or a longer history, loads the history again. */
static json_t *load_position(const Poll *poll)
{
    const Site *site = &poll->list->site;
    gint64 days = site_number(site, "history_days");
    json_t *position = flow_cursor(poll->intake.flow, POSITION_CURSOR);
    if (g_str_equal(text_at(position, "url"), site->url) && days <= number_at(position, "days"))
        return position;
    json_object_clear(position);
    set_text(position, "url", site->url);
    set_number(position, "days", days);
    set_number(position, "start", unit_before(poll->list, days));
    set_number(position, "next", number_at(position, "start"));
    return position;
}

static void run(Poll *poll, CmCallback step)
{
    flow_then_with(poll->intake.flow, step, poll, NULL);
    flow_then_release(poll->intake.flow, poll, poll_free);
    flow_run(poll->intake.flow);
}

void archive_poll(List *list, CmTask *task)
{
    Poll *poll = poll_new(list, task);
    poll->position = load_position(poll);
    if (!list->periods.length)
        plan_pass(list, poll->position);
    g_autofree Period *period = g_queue_pop_head(&list->periods);
    poll->period = *period;
    if (list->kind == ARCHIVE_PIPERMAIL)
        poll->name = pipermail_month_name(period->first);
    run(poll, request_period);
}

static void checked(void *context, Answer *answer)
{
    Poll *poll = context;
    gboolean hyperkitty = poll->list->kind == ARCHIVE_HYPERKITTY;
    if (hyperkitty)
        answer_expect_data(poll->intake.flow, answer);
    else if (!answer->problem && !strstr(answer->response->body, ".txt"))
        answer_set_problem(answer, CM_REFUSED, "the page lists no monthly files of pipermail");
    if (answer->problem)
        give_up(poll, answer);
    else
        flow_set_result(poll->intake.flow, CM_DONE,
                        hyperkitty ? "a HyperKitty list" : "a pipermail archive");
}

static void request_sample(void *pointer)
{
    Poll *poll = pointer;
    const List *list = poll->list;
    poll->url = list->kind == ARCHIVE_HYPERKITTY
                    ? hyperkitty_export(list->site.url, today(), today() + 1)
                    : g_strdup(list->site.url);
    request_bytes(poll->intake.flow, &(CmRequest){.url = poll->url}, NULL, checked, poll);
}

void archive_check(List *list, CmTask *task)
{
    run(poll_new(list, task), request_sample);
}
