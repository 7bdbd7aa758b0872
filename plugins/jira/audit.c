/* The cursor "audit/N" is a sheet: the `ids` for one search. The cursor "audit" has the `last`
 * sheet, the `next` one to ask after, and when the latest audit `ended`. */
#include "audit.h"

#include "issue.h"

#define AUDIT_CURSOR "audit"

enum { SHEETS_PER_POLL = 20, TOO_MANY_TO_VANISH = 10 };

typedef struct {
    Search *search;
    Site *site;
    json_t *state;
    int sheets_read;
    json_t *sheet;
    size_t place;    /* in the sheet */
    json_t *present; /* ids that the server has */
} Audit;

static void search_next_sheet(Audit *audit);
static void ask_after_missing(Audit *audit);

static char *sheet_cursor(gint64 number)
{
    return g_strdup_printf(AUDIT_CURSOR "/%" G_GINT64_FORMAT, number);
}

static void add_sheet(json_t *events, gint64 number, json_t *ids)
{
    g_autofree char *key = sheet_cursor(number);
    json_auto_t *sheet = json_pack("{sO}", "ids", ids);
    events_add_cursor(events, key, sheet);
}

static json_t *load_sheet(const Site *site, gint64 number)
{
    g_autofree char *key = sheet_cursor(number);
    json_auto_t *sheet = cursor_load(site, key);
    json_t *ids = json_object_get(sheet, "ids");
    return ids ? json_incref(ids) : json_array();
}

void audit_enrol(const Site *site, const json_t *ids, json_t *events)
{
    json_auto_t *state = cursor_load(site, AUDIT_CURSOR);
    gint64 last = number_at(state, "last");
    json_auto_t *sheet = load_sheet(site, last);
    for (size_t i = 0; i < json_array_size(ids); i++) {
        if (json_array_size(sheet) >= KEYS_PER_SEARCH) {
            add_sheet(events, last++, sheet);
            json_array_clear(sheet);
        }
        json_array_append(sheet, json_array_get(ids, i));
    }
    add_sheet(events, last, sheet);
    set_number(state, "last", last);
    if (!number_at(state, "ended"))
        set_number(state, "ended", seconds_now());
    events_add_cursor(events, AUDIT_CURSOR, state);
}

static void audit_free(void *pointer)
{
    Audit *audit = pointer;
    json_decref(audit->state);
    json_decref(audit->sheet);
    json_decref(audit->present);
    g_free(audit);
}

static const char *id_at(const Audit *audit, size_t place)
{
    return json_string_value(json_array_get(audit->sheet, place));
}

static void move_past_sheet(Audit *audit, json_t *events)
{
    gint64 next = number_at(audit->state, "next") + 1;
    gboolean ends = next > number_at(audit->state, "last");
    set_number(audit->state, "next", ends ? 0 : next);
    if (ends)
        set_number(audit->state, "ended", seconds_now());
    events_add_cursor(events, AUDIT_CURSOR, audit->state);
    events_submit(events, audit->site, audit->search->client.task);
    audit->sheets_read = ends ? SHEETS_PER_POLL : audit->sheets_read + 1;
}

/* The poll itself has worked, and the sheet waits for the next audit. */
static void give_up_sheet(Audit *audit)
{
    const Client *client = &audit->search->client;
    if (client->outcome == CM_WAIT) {
        client_give_up(client);
        return;
    }
    client_warn(client);
    json_auto_t *events = json_array();
    move_past_sheet(audit, events);
    client_finish(client, CM_DONE, NULL);
}

static void delete_issue(const Site *site, const char *id, json_t *events)
{
    g_autofree char *cursor = issue_cursor(id);
    json_auto_t *held = cursor_load(site, cursor);
    const char *key = find_text(held, "key");
    if (!key)
        return;
    site_log(site, CM_LOG_INFO, "%s was deleted or hidden, and is removed", key);
    json_array_append_new(events, json_pack("{ss ss}", "event", "delete", "report", key));
    json_array_append_new(events,
                          json_pack("{ss ss sn}", "event", "cursor", "key", cursor, "value"));
}

static void conclude_sheet(Audit *audit)
{
    size_t count = json_array_size(audit->sheet);
    json_auto_t *events = json_array();
    json_auto_t *kept = json_array();
    gboolean access_is_lost = count >= TOO_MANY_TO_VANISH && !json_array_size(audit->present);
    if (access_is_lost)
        site_warn_once(audit->site, audit->site->url,
                       "many stored issues cannot be read, and are kept; check the permissions");
    for (size_t i = 0; i < count; i++) {
        if (access_is_lost || list_has_text(audit->present, id_at(audit, i)))
            json_array_append(kept, json_array_get(audit->sheet, i));
        else
            delete_issue(audit->site, id_at(audit, i), events);
    }
    if (json_array_size(kept) < count)
        add_sheet(events, number_at(audit->state, "next"), kept);
    move_past_sheet(audit, events);
    search_next_sheet(audit);
}

/* Jira Server answers 401 or 403 for an issue that it hides. */
static void issue_answered(void *context)
{
    Audit *audit = context;
    const Client *client = &audit->search->client;
    gboolean gone = client->outcome == CM_GONE || client->status == 401 || client->status == 403;
    if (client->problem && !gone) {
        give_up_sheet(audit);
        return;
    }
    if (!gone)
        list_add_text(audit->present, id_at(audit, audit->place));
    audit->place++;
    ask_after_missing(audit);
}

/* A search also misses issues while the server rebuilds its index. */
static void ask_after_missing(Audit *audit)
{
    while (id_at(audit, audit->place) && list_has_text(audit->present, id_at(audit, audit->place)))
        audit->place++;
    if (!id_at(audit, audit->place)) {
        conclude_sheet(audit);
        return;
    }
    g_autofree char *url = g_strconcat(audit->site->url, "rest/api/2/issue/",
                                       id_at(audit, audit->place), "?fields=key", NULL);
    client_get_json(&audit->search->client, url, 0, issue_answered, audit);
}

/* A server may refuse the whole search with 400 for one id that it lacks. */
static void sheet_searched(void *context)
{
    Audit *audit = context;
    if (audit->search->client.problem && audit->search->client.status != 400) {
        give_up_sheet(audit);
        return;
    }
    const json_t *issues = search_issues(audit->search);
    for (size_t i = 0; i < json_array_size(issues); i++)
        list_add_text(audit->present, issue_id(json_array_get(issues, i)));
    ask_after_missing(audit);
}

static void search_next_sheet(Audit *audit)
{
    if (audit->sheets_read >= SHEETS_PER_POLL) {
        client_finish(&audit->search->client, CM_DONE, NULL);
        return;
    }
    json_decref(audit->sheet);
    audit->sheet = load_sheet(audit->site, number_at(audit->state, "next"));
    audit->place = 0;
    json_array_clear(audit->present);
    if (!json_array_size(audit->sheet)) {
        conclude_sheet(audit);
        return;
    }
    g_autoptr(GString) jql = g_string_new("id in (");
    for (size_t i = 0; id_at(audit, i); i++)
        g_string_append_printf(jql, "%s%s", id_at(audit, i), id_at(audit, i + 1) ? "," : ")");
    search_run(audit->search, &(Query){.jql = jql->str, .fields = "key", .lenient = TRUE},
               sheet_searched, audit);
}

void audit_run(Search *search)
{
    Site *site = search->client.site;
    Audit *audit = g_new(Audit, 1);
    *audit = (Audit){.search = search,
                     .site = site,
                     .state = cursor_load(site, AUDIT_CURSOR),
                     .present = json_array()};
    site->host->own(search->client.task, audit, audit_free);
    gint64 ended = number_at(audit->state, "ended");
    if (ended && seconds_now() >= ended + site_number(site, "audit_seconds"))
        search_next_sheet(audit);
    else
        client_finish(&search->client, CM_DONE, NULL);
}
