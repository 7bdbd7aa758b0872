/* Reads issues in the order of their last update, a page a poll. Each page is asked for by time,
 * since an offset would skip an issue whenever an earlier one was updated and moved to the end.
 * Times go as milliseconds, which mean the same in every account's time zone.
 *
 * The cursor holds:
 *   jql, hosts      the options that the rest applies to, with `days`
 *   since           where the next page starts, in seconds
 *   offset, token   the place among more than a page of issues that share that second
 *   newest          the latest update seen
 *   projects        those seen, until the history is `loaded`
 *   again           tries so far, by the key of an issue that could not be read whole */
#include "audit.h"
#include "batch.h"
#include "entries.h"
#include "issue.h"
#include "search.h"

#define POSITION_CURSOR "position"

enum {
    OVERLAP_SECONDS = 10 * 60, /* an update can reach the search index late */
    MAX_TRIES = 10,
};

typedef struct {
    Flow *flow;
    Batch batch;
    json_t *position; /* a copy, until the page is read */
    gboolean more;
} Poll;

static void poll_free(void *pointer)
{
    Poll *poll = pointer;
    batch_clear(&poll->batch);
    json_decref(poll->position);
    g_free(poll);
}

static void start_page_at(json_t *position, gint64 since)
{
    set_number(position, "since", since);
    json_object_del(position, "offset");
    json_object_del(position, "token");
}

static void move_past_page(Poll *poll, const Answer *answer)
{
    json_t *position = poll->position;
    const json_t *issues = search_issues(answer);
    gint64 offset = number_at(position, "offset");
    gint64 last = 0;
    for (size_t i = 0; i < json_array_size(issues); i++)
        last = MAX(last, issue_updated(json_array_get(issues, i)));
    gint64 newest = MAX(last, number_at(position, "newest"));
    set_number(position, "newest", newest);
    poll->more = search_has_more(poll->flow->jira, answer, offset);
    if (!poll->more) {
        start_page_at(position, MIN(newest + 1, seconds_now() - OVERLAP_SECONDS));
    } else if (last > number_at(position, "since")) {
        start_page_at(position, last);
    } else {
        set_number(position, "offset", offset + (gint64)json_array_size(issues));
        set_text(position, "token", find_text(answer->json, "nextPageToken"));
    }
}

static void note_incomplete(Poll *poll)
{
    json_t *before = json_object_get(poll->position, "again");
    json_t *again = poll->more ? json_incref(before) : json_object();
    for (size_t i = 0; i < json_array_size(poll->batch.incomplete); i++) {
        const char *key = json_string_value(json_array_get(poll->batch.incomplete, i));
        gint64 tries = number_at(before, key) + 1;
        if (tries < MAX_TRIES)
            set_number(again, key, tries);
    }
    json_object_set_new(poll->position, "again", again);
}

static void note_history(Poll *poll)
{
    const Site *site = poll->flow->core.site;
    json_t *projects = json_object_get(poll->position, "projects");
    for (size_t i = 0; i < json_array_size(poll->batch.projects); i++)
        list_add_text(projects, json_string_value(json_array_get(poll->batch.projects, i)));
    if (poll->more) {
        g_autoptr(GDateTime) reached =
            g_date_time_new_from_unix_utc(number_at(poll->position, "since"));
        g_autofree char *text = g_date_time_format(reached, "read issues updated up to %F");
        site->host->status(site->source, "backfill", text);
        return;
    }
    site->host->status(site->source, "backfill", NULL);
    for (size_t i = 0; i < json_array_size(projects); i++)
        flow_emit_backfill(poll->flow, json_string_value(json_array_get(projects, i)));
    json_object_del(poll->position, "projects");
    json_object_set_new(poll->position, "loaded", json_true());
}

static void end_page(void *pointer)
{
    Poll *poll = pointer;
    note_incomplete(poll);
    if (!json_object_get(poll->position, "loaded"))
        note_history(poll);
    json_t *cursor = flow_cursor(poll->flow, POSITION_CURSOR);
    json_object_clear(cursor);
    json_object_update(cursor, poll->position);
    if (poll->more) {
        flow_set_result(poll->flow, CM_MORE, NULL);
        return;
    }
    flow_then_submit(poll->flow);
    audit_then(poll->flow);
}

static void page_arrived(void *context, Answer *answer)
{
    Poll *poll = context;
    if (answer->status == 400 && find_text(poll->position, "token")) {
        /* The token has expired. */
        start_page_at(poll->position, number_at(poll->position, "since"));
        poll->more = TRUE;
        return;
    }
    if (answer->problem) {
        answer_fail(poll->flow, answer);
        return;
    }
    move_past_page(poll, answer);
    batch_add_issues(&poll->batch, search_issues(answer));
    json_t *again = poll->more ? NULL : json_object_get(poll->position, "again");
    for (void *place = json_object_iter(again); place; place = json_object_iter_next(again, place))
        batch_add_key(&poll->batch, json_object_iter_key(place));
    batch_complete(&poll->batch);
}

/* A new query, a longer history or another host for attachments loads the history again. */
static json_t *load_position(Flow *flow)
{
    const Site *site = flow->core.site;
    json_int_t days = site_number(site, "history_days");
    g_autofree char *hosts = g_strjoinv(" ", (char **)site_list(site, "attachment_hosts"));
    const json_t *stored = flow_cursor(flow, POSITION_CURSOR);
    if (g_str_equal(text_at(stored, "jql"), flow->jira->jql) && days <= number_at(stored, "days") &&
        g_str_equal(text_at(stored, "hosts"), hosts))
        return json_deep_copy(stored);
    json_int_t since = MAX(0, seconds_now() - days * SECONDS_PER_DAY);
    json_t *position = json_pack("{sI sI sI s[] s{}}", "days", days, "since", since, "newest",
                                 since, "projects", "again");
    set_text(position, "jql", flow->jira->jql);
    set_text(position, "hosts", hosts);
    return position;
}

void jira_poll(void *self, CmTask *task)
{
    Flow *flow = jira_flow_new(self, task);
    Poll *poll = g_new(Poll, 1);
    *poll = (Poll){.flow = flow, .position = load_position(flow)};
    batch_init(&poll->batch, flow);
    poll->batch.tracked = TRUE;

    g_autofree char *jql =
        g_strdup_printf("(%s) AND updated >= %" G_GINT64_FORMAT " ORDER BY updated ASC, key ASC",
                        flow->jira->jql, number_at(poll->position, "since") * 1000);
    g_autofree char *fields = issue_fields(flow->core.site);
    const SearchTerms terms = {.jql = jql,
                               .fields = fields,
                               .offset = number_at(poll->position, "offset"),
                               .token = find_text(poll->position, "token")};
    search_then(flow, &terms, page_arrived, poll);
    flow_then_with(flow, end_page, poll, poll_free);
    flow_run(flow);
}
