#include "github/polling/audit.h"

#include "github/code/closings.h"
#include "github/polling/walk.h"
#include "github/tracker/comments.h"
#include "github/tracker/issues.h"
#include "github/tracker/ledger.h"
#include "github/tracker/moves.h"
#include "github/tracker/repository.h"

static json_t *state(Flow *flow)
{
    return repository_cursor(flow, "audit");
}

gboolean audit_is_running(Flow *flow)
{
    return *text_at(state(flow), "stage") != '\0';
}

void audit_start_if_due(Flow *flow)
{
    json_t *audit = state(flow);
    gint64 last = MAX(number_at(audit, "ended_at"),
                      number_at(repository_cursor(flow, "backfill"), "ended_at"));
    if (audit_is_running(flow) ||
        seconds_now() < last + site_number(&flow->github->site, "audit_seconds"))
        return;
    set_number(audit, "number", number_at(audit, "number") + 1);
    set_text(audit, "stage", "list");
}

/* Those that were read while GraphQL could not be used, or by a release that did not use it. */
static void look_up_missed_closings(Flow *flow, json_t *issues)
{
    json_auto_t *missed = json_array();
    size_t i;
    json_t *issue;
    json_array_foreach (issues, i, issue)
        if (!g_str_equal(text_at(ledger_find(flow, number_at(issue, "number")), "closing"), "read"))
            json_array_append(missed, issue);
    closings_look_up(flow, missed);
}

static void take_listed(Flow *flow, json_t *issue)
{
    if (ledger_find(flow, number_at(issue, "number")) && !json_object_get(issue, CLOSING_KEY))
        comments_check_count(flow, issue);
    else
        issue_take(flow, issue);
}

static void after_page(Flow *flow, json_t *walk)
{
    if (walk_has_more(walk))
        return;
    set_text(state(flow), "stage", "ask");
    set_number(state(flow), "sheet", 0);
}

static void keep_if_still_there(Flow *flow, json_t *number)
{
    if (ledger_find(flow, json_integer_value(number)))
        ledger_mark(flow, json_integer_value(number));
}

/* Returns how many issues it asked after. */
static int ask_after_unseen(Flow *flow, json_t *sheet)
{
    int asked = 0;
    const char *key;
    json_t *entry;
    json_object_foreach (sheet, key, entry) {
        if (number_at(entry, "audit") == number_at(state(flow), "number"))
            continue;
        json_auto_t *number = json_integer(g_ascii_strtoll(key, NULL, 10));
        moves_locate(flow, json_integer_value(number));
        flow_then(flow, keep_if_still_there, number);
        if (++asked == AUDIT_SLICE_REQUESTS / 2)
            break;
    }
    return asked;
}

static void ask(Flow *flow)
{
    json_t *audit = state(flow);
    for (int sheets = 0; sheets < AUDIT_SLICE_REQUESTS; sheets++) {
        gint64 index = ledger_next_sheet(flow, number_at(audit, "sheet"));
        if (index < 0) {
            json_object_del(audit, "stage");
            set_number(audit, "ended_at", seconds_now());
            return;
        }
        if (ask_after_unseen(flow, ledger_sheet(flow, index)))
            return;
        set_number(audit, "sheet", index + 1);
    }
}

void audit_slice(Flow *flow)
{
    static const Listing issues = {ISSUES_PATH, take_listed, look_up_missed_closings};
    if (!g_str_equal(text_at(state(flow), "stage"), "list")) {
        ask(flow);
        return;
    }
    json_t *walk = object_at(state(flow), "walk");
    walk_page(flow, &issues, walk);
    flow_then(flow, after_page, walk);
}
