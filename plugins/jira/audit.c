/* The cursor "audit/N" is a sheet: the `ids` for one search. The cursor "audit" has the `last`
 * sheet, the `next` one to ask after, when the latest audit `ended`, and how many issues the audit
 * that is under way has `spared`.
 *
 * Jira answers alike for an issue that is gone and for one that the bot may no longer see. So a
 * missing issue is removed only while the token works and a search still finds others like it. */
#include "audit.h"

#include "issue.h"
#include "search.h"

#include <string.h>

#define AUDIT_CURSOR "audit"

enum { SHEETS_PER_POLL = 20, TOO_MANY_TO_VANISH = 10 };

typedef struct {
    Flow *flow;
    json_t *state;
    int sheets_read;
    json_t *ids;        /* of the sheet */
    json_t *present;    /* those that the server has */
    gboolean postponed; /* a request failed, so the sheet waits for the next audit */
    size_t place;       /* in `ids` */
    char *peers;        /* the query for the issues like the one at `place` */
    json_t *peers_seen; /* whether each such query finds any */
} Audit;

static json_t *sheet_ids(Flow *flow, gint64 number)
{
    g_autofree char *key = g_strdup_printf(AUDIT_CURSOR "/%" G_GINT64_FORMAT, number);
    return list_at(flow_cursor(flow, key), "ids");
}

void audit_enrol(Flow *flow, const char *id)
{
    json_t *state = flow_cursor(flow, AUDIT_CURSOR);
    gint64 last = number_at(state, "last");
    if (json_array_size(sheet_ids(flow, last)) >= KEYS_PER_SEARCH)
        set_number(state, "last", ++last);
    list_add_text(sheet_ids(flow, last), id);
    if (!number_at(state, "ended"))
        set_number(state, "ended", seconds_now());
}

static void audit_free(void *pointer)
{
    Audit *audit = pointer;
    json_decref(audit->present);
    json_decref(audit->peers_seen);
    g_free(audit->peers);
    g_free(audit);
}

static const char *id_at(const Audit *audit, size_t place)
{
    return json_string_value(json_array_get(audit->ids, place));
}

/* Moves `place` on to an issue that is not known to be present, and returns its id or NULL. */
static const char *next_missing(Audit *audit)
{
    while (id_at(audit, audit->place) && list_has_text(audit->present, id_at(audit, audit->place)))
        audit->place++;
    return audit->postponed ? NULL : id_at(audit, audit->place);
}

/* The poll itself has worked. */
static void give_up_sheet(Audit *audit, const Answer *answer)
{
    audit->postponed = TRUE;
    if (answer->outcome == CM_WAIT)
        answer_fail(audit->flow, answer);
    else
        answer_warn(audit->flow, answer);
}

static void spare(Audit *audit, size_t count)
{
    set_number(audit->state, "spared", number_at(audit->state, "spared") + (gint64)count);
    audit->place += count;
}

static void remove_issue(Audit *audit, json_t *held)
{
    const char *key = find_text(held, "key");
    if (key) {
        flow_announce(audit->flow, "%s was deleted or hidden, and is removed", key);
        flow_emit(audit->flow, "delete", json_pack("{ss}", "report", key));
    }
    json_object_clear(held);
    json_array_remove(audit->ids, audit->place);
}

static void peers_searched(void *context, Answer *answer)
{
    Audit *audit = context;
    if (answer->problem && answer->status != 400)
        give_up_sheet(audit, answer);
    else
        set_flag(audit->peers_seen, audit->peers, json_array_size(search_issues(answer)) > 0);
}

static void judge_missing(void *pointer)
{
    Audit *audit = pointer;
    for (const char *id; (id = next_missing(audit));) {
        g_autofree char *cursor = issue_cursor(id);
        json_t *held = flow_cursor(audit->flow, cursor);
        const char *key = text_at(held, "key");
        g_free(audit->peers);
        audit->peers =
            g_strdup_printf("project = \"%.*s\"%s", (int)strcspn(key, "-"), key,
                            flag_at(held, "restricted") ? " AND level is not EMPTY" : "");
        if (*key && !json_object_get(audit->peers_seen, audit->peers)) {
            search_then(audit->flow, &(SearchTerms){.jql = audit->peers, .fields = "key"},
                        peers_searched, audit);
            flow_then_with(audit->flow, judge_missing, audit, NULL);
            return;
        }
        if (!*key || flag_at(audit->peers_seen, audit->peers))
            remove_issue(audit, held);
        else
            spare(audit, 1);
    }
}

static void ask_after_missing(void *pointer);

/* Jira Server answers 401 or 403 for an issue that it hides. */
static void issue_answered(void *context, Answer *answer)
{
    Audit *audit = context;
    if (!answer->problem)
        list_add_text(audit->present, id_at(audit, audit->place));
    else if (answer->outcome != CM_GONE && answer->status != 401 && answer->status != 403)
        give_up_sheet(audit, answer);
    audit->place++;
    ask_after_missing(audit);
}

/* A search also misses issues while the server rebuilds its index. */
static void ask_after_missing(void *pointer)
{
    Audit *audit = pointer;
    const char *id = next_missing(audit);
    if (id) {
        g_autofree char *path = g_strconcat("issue/", id, "?fields=key", NULL);
        jira_get(audit->flow, path, issue_answered, audit);
        return;
    }
    audit->place = 0;
    if (!next_missing(audit))
        return;
    if (json_array_size(audit->ids) >= TOO_MANY_TO_VANISH && !json_array_size(audit->present)) {
        spare(audit, json_array_size(audit->ids));
        return;
    }
    flow_then(audit->flow, jira_confirm_login, NULL);
    flow_then_with(audit->flow, judge_missing, audit, NULL);
}

/* A server may refuse the whole search with 400 for one id that it lacks. */
static void sheet_searched(void *context, Answer *answer)
{
    Audit *audit = context;
    if (answer->problem && answer->status != 400)
        give_up_sheet(audit, answer);
    const json_t *issues = search_issues(answer);
    for (size_t i = 0; i < json_array_size(issues); i++)
        list_add_text(audit->present, issue_id(json_array_get(issues, i)));
    ask_after_missing(audit);
}

static void end_audit(Audit *audit)
{
    gint64 spared = number_at(audit->state, "spared");
    if (spared)
        site_log(audit->flow->core.site, CM_LOG_WARNING,
                 "%" G_GINT64_FORMAT " of the stored issues cannot be read, and are kept in case "
                 "the bot has lost access; check the permissions",
                 spared);
    json_object_del(audit->state, "spared");
    set_number(audit->state, "next", 0);
    set_number(audit->state, "ended", seconds_now());
}

static void begin_sheet(void *pointer);

static void end_sheet(void *pointer)
{
    Audit *audit = pointer;
    gint64 next = number_at(audit->state, "next") + 1;
    set_number(audit->state, "next", next);
    if (next > number_at(audit->state, "last"))
        end_audit(audit);
    else if (++audit->sheets_read < SHEETS_PER_POLL && !audit->postponed)
        begin_sheet(audit);
}

static void begin_sheet(void *pointer)
{
    Audit *audit = pointer;
    audit->ids = sheet_ids(audit->flow, number_at(audit->state, "next"));
    audit->place = 0;
    json_array_clear(audit->present);
    g_autoptr(GString) jql = g_string_new("id in (");
    for (size_t i = 0; id_at(audit, i); i++)
        g_string_append_printf(jql, "%s%s", id_at(audit, i), id_at(audit, i + 1) ? "," : ")");
    if (json_array_size(audit->ids))
        search_then(audit->flow, &(SearchTerms){.jql = jql->str, .fields = "key", .lenient = TRUE},
                    sheet_searched, audit);
    flow_then_with(audit->flow, end_sheet, audit, NULL);
}

void audit_then(Flow *flow)
{
    json_t *state = flow_cursor(flow, AUDIT_CURSOR);
    gint64 ended = number_at(state, "ended");
    if (!ended || seconds_now() < ended + site_number(flow->core.site, "audit_seconds"))
        return;
    Audit *audit = g_new(Audit, 1);
    *audit =
        (Audit){.flow = flow, .state = state, .present = json_array(), .peers_seen = json_object()};
    flow_then_with(flow, begin_sheet, audit, NULL);
    flow_then_release(flow, audit, audit_free);
}
