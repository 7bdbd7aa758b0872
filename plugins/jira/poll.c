/* Reads issues in the order of their last update, a page a poll. Each page is asked for by time,
 * since an offset would skip an issue whenever an earlier one was updated and moved to the end.
 * Times go as milliseconds, which mean the same in every account's time zone.
 *
 * The cursor holds:
 *   jql             the query that the rest applies to
 *   since           where the next page starts, in seconds
 *   offset, token   the place among more than a page of issues that share that second
 *   newest          the latest update seen
 *   projects        those seen, until the history is `loaded`
 *   again           tries so far, by the key of an issue that could not be read whole */
#include "audit.h"
#include "batch.h"
#include "issue.h"

#define POSITION_CURSOR "position"

enum {
    OVERLAP_SECONDS = 10 * 60, /* an update can reach the search index late */
    MAX_TRIES = 10,
};

typedef struct {
    Search search;
    Batch batch;
    json_t *position;
    gboolean more;
} Poll;

static void poll_free(void *pointer)
{
    Poll *poll = pointer;
    batch_clear(&poll->batch);
    search_clear(&poll->search);
    json_decref(poll->position);
    g_free(poll);
}

static void start_page_at(json_t *position, gint64 since)
{
    json_object_set_new(position, "since", json_integer(since));
    json_object_del(position, "offset");
    json_object_del(position, "token");
}

static void move_past_page(Poll *poll)
{
    json_t *position = poll->position;
    const json_t *issues = search_issues(&poll->search);
    gint64 offset = number_at(position, "offset");
    gint64 last = 0;
    for (size_t i = 0; i < json_array_size(issues); i++)
        last = MAX(last, issue_updated(json_array_get(issues, i)));
    gint64 newest = MAX(last, number_at(position, "newest"));
    json_object_set_new(position, "newest", json_integer(newest));
    poll->more = search_has_more(&poll->search, offset);
    if (!poll->more) {
        start_page_at(position, MIN(newest + 1, seconds_now() - OVERLAP_SECONDS));
    } else if (last > number_at(position, "since")) {
        start_page_at(position, last);
    } else {
        json_object_set_new(position, "offset",
                            json_integer(offset + (gint64)json_array_size(issues)));
        set_text(position, "token", find_text(poll->search.client.reply, "nextPageToken"));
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
            json_object_set_new(again, key, json_integer(tries));
    }
    json_object_set_new(poll->position, "again", again);
}

static void note_history(Poll *poll)
{
    const Site *site = poll->search.client.site;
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
        events_add_backfill(poll->batch.events, json_string_value(json_array_get(projects, i)));
    json_object_del(poll->position, "projects");
    json_object_set_new(poll->position, "loaded", json_true());
}

static void submit(void *context)
{
    Poll *poll = context;
    const Client *client = &poll->search.client;
    note_incomplete(poll);
    if (!json_object_get(poll->position, "loaded"))
        note_history(poll);
    events_add_cursor(poll->batch.events, POSITION_CURSOR, poll->position);
    gboolean enrols = json_array_size(poll->batch.first_seen) > 0;
    if (enrols)
        audit_enrol(client->site, poll->batch.first_seen, poll->batch.events);
    events_submit(poll->batch.events, client->site, client->task);
    /* The audit would read its cursors as they were before this submission. */
    if (poll->more || enrols)
        client_finish(client, poll->more ? CM_MORE : CM_DONE, NULL);
    else
        audit_run(&poll->search);
}

static void page_arrived(void *context)
{
    Poll *poll = context;
    const Client *client = &poll->search.client;
    if (client->status == 400 && find_text(poll->position, "token")) {
        /* The token has expired. */
        start_page_at(poll->position, number_at(poll->position, "since"));
        poll->more = TRUE;
        submit(poll);
        return;
    }
    if (client->problem) {
        client_give_up(client);
        return;
    }
    move_past_page(poll);
    batch_add_issues(&poll->batch, search_issues(&poll->search));
    json_t *again = poll->more ? NULL : json_object_get(poll->position, "again");
    for (void *place = json_object_iter(again); place; place = json_object_iter_next(again, place))
        batch_add_key(&poll->batch, json_object_iter_key(place));
    batch_complete(&poll->batch, submit, poll);
}

/* A new query, or a longer history, loads the history again. */
static json_t *load_position(const Jira *jira)
{
    const Site *site = &jira->site;
    json_int_t days = site_number(site, "history_days");
    json_auto_t *stored = cursor_load(site, POSITION_CURSOR);
    if (g_strcmp0(find_text(stored, "jql"), jira->jql) == 0 && days <= number_at(stored, "days"))
        return json_incref(stored);
    json_int_t since = MAX(0, seconds_now() - days * SECONDS_PER_DAY);
    json_t *position = json_pack("{sI sI sI s[] s{}}", "days", days, "since", since, "newest",
                                 since, "projects", "again");
    set_text(position, "jql", jira->jql);
    return position;
}

void jira_poll(void *self, CmTask *task)
{
    Jira *jira = self;
    Poll *poll = g_new0(Poll, 1);
    search_init(&poll->search, jira, task);
    batch_init(&poll->batch, &poll->search);
    poll->batch.tracked = TRUE;
    poll->position = load_position(jira);
    jira->site.host->own(task, poll, poll_free);

    g_autofree char *jql =
        g_strdup_printf("(%s) AND updated >= %" G_GINT64_FORMAT " ORDER BY updated ASC, key ASC",
                        jira->jql, number_at(poll->position, "since") * 1000);
    g_autofree char *fields = issue_fields(&jira->site);
    Query query = {.jql = jql,
                   .fields = fields,
                   .offset = number_at(poll->position, "offset"),
                   .token = find_text(poll->position, "token")};
    search_run(&poll->search, &query, page_arrived, poll);
}
