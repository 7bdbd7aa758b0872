#include "web/pages/parts.h"

#include "engine/verdict.h"
#include "match/remarks/statements.h"
#include "model/error.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "store/inbox.h"
#include "store/replies.h"
#include "store/tracker_requests.h"
#include "web/search/find.h"

/* A match that is less likely than this tells a reader nothing. */
#define LEAST_CHANCE_SHOWN 0.02

json_t *part_text(const char *text)
{
    return text ? text_to_json(text) : json_null();
}

json_t *part_time(gint64 time)
{
    g_autofree char *text = time ? timestamp_to_iso(time) : NULL;
    return part_text(text);
}

json_t *part_name_report(Store *store, const char *id)
{
    json_t *heading = inbox_heading(store, id);
    return heading ? heading : json_pack("{so sb}", "id", text_to_json(id), "absent", TRUE);
}

gboolean part_cut(GPtrArray *list, int most)
{
    if (list->len <= (guint)most)
        return FALSE;
    g_ptr_array_set_size(list, most);
    return TRUE;
}

json_t *part_projects(Store *store)
{
    g_autoptr(GPtrArray) names = inbox_projects(store);
    json_t *projects = json_array();
    for (guint i = 0; i < names->len; i++)
        json_array_append_new(projects, text_to_json(names->pdata[i]));
    return projects;
}

json_t *part_headings(Store *store, const GPtrArray *ids)
{
    json_t *headings = json_array();
    for (guint i = 0; i < ids->len; i++)
        json_array_append_new(headings, inbox_heading(store, ids->pdata[i]));
    return headings;
}

/* In HTML a reason keeps its marks, so that the reports in it become links. */
static json_t *triage_for(const Visit *visit, const Triage *triage)
{
    if (visit->wants_json)
        return triage_to_json(triage);
    g_autofree char *marked = triage_serialise(triage);
    return json_loads(marked, JSON_ALLOW_NUL, NULL);
}

json_t *part_triage(const Visit *visit, const Triage *triage)
{
    json_t *json = triage_for(visit, triage);
    json_t *matches = json_object_get(json, "matches");
    int likely = 0, possible = 0;
    for (guint i = triage->matches->len; i-- > 0;) {
        const Match *match = triage->matches->pdata[i];
        json_t *heading = inbox_heading(visit->store, match->id);
        if (!heading) {
            json_array_remove(matches, i);
            continue;
        }
        gboolean is_possible = !match->verdict && match->probability >= LEAST_CHANCE_SHOWN;
        likely += match->verdict != VERDICT_NONE;
        possible += is_possible;
        json_object_set_new(heading, "possible", json_boolean(is_possible));
        json_object_update_new(json_array_get(matches, i), heading);
    }
    json_object_update_new(json,
                           json_pack("{si si si}", "likely", likely, "unlikely",
                                     (int)json_array_size(matches) - likely, "possible", possible));
    return json;
}

/* The first entry of one of a triage's lists, if the bot is sure enough to say it. */
static json_t *first_shown(const json_t *triage, const char *list)
{
    json_t *first = json_array_get(json_object_get(triage, list), 0);
    gboolean shown = json_is_true(json_object_get(first, "shown")) ||
                     json_is_string(json_object_get(first, "verdict"));
    return shown ? first : json_null();
}

json_t *part_first_failure(const Report *report)
{
    g_autoptr(GPtrArray) signatures = report ? report_all_signatures(report) : g_ptr_array_new();
    const Signature *first = signatures->len ? signatures->pdata[0] : NULL;
    return first ? json_pack("{so so so}", "report", text_to_json(report->id), "fingerprint",
                             text_to_json(first->fingerprint), "summary", part_text(first->summary))
                 : json_null();
}

static const char *verdict_of(const Triage *triage)
{
    const Match *best = triage->matches->len ? triage->matches->pdata[0] : NULL;
    return best && best->verdict == VERDICT_DUPLICATE ? "known" : "new";
}

static gboolean is_confirmed(const Report *report, const char *target)
{
    for (guint i = 0; i < report->decisions->len; i++) {
        const Decision *decision = report->decisions->pdata[i];
        if (decision->type == DECISION_SAME && g_strcmp0(decision->target, target) == 0)
            return TRUE;
    }
    return g_strcmp0(report->duplicate_of, target) == 0;
}

void part_add_guesses(json_t *json, const Report *report, const json_t *triage)
{
    size_t i;
    json_t *match;
    json_array_foreach (json_object_get(triage, "matches"), i, match) {
        const char *id = json_string_value(json_object_get(match, "id"));
        json_object_update_new(match, json_pack("{so sb}", "subject", text_to_json(report->id),
                                                "confirmed", is_confirmed(report, id)));
    }
    json_object_update_new(json, json_pack("{sO sO sO}", "match", first_shown(triage, "matches"),
                                           "component", first_shown(triage, "components"),
                                           "assignee", first_shown(triage, "assignees")));
}

static json_t *names_by_people(const GPtrArray *names, const GPtrArray *by_bot)
{
    json_t *list = json_array();
    for (guint i = 0; i < names->len; i++)
        if (!names_contain(by_bot, names->pdata[i]))
            json_array_append_new(list, text_to_json(names->pdata[i]));
    return list;
}

static json_t *people_decided(Store *store, const Report *report)
{
    g_autoptr(GPtrArray) originals = duplicates_by_people(report);
    const char *id = originals->len ? originals->pdata[0] : report->duplicate_of;
    json_t *original = id ? part_name_report(store, id) : NULL;
    return json_pack("{so? so so}", "duplicate_of", original, "components",
                     names_by_people(report->components, report->bot_components), "assignees",
                     names_by_people(report->assignees, report->bot_assignees));
}

json_t *part_report(const Visit *visit, const char *id, json_t **triage)
{
    static const char *const states[] = {[COMMENT_POSTED] = "posted",
                                         [COMMENT_QUEUED] = "queued",
                                         [COMMENT_DRY_RUN] = "dry_run",
                                         [COMMENT_WITHHELD] = "withheld"};
    g_autoptr(Report) report = store_report(visit->store, id, AUDIENCE_PRIVATE);
    json_t *json = report ? inbox_heading(visit->store, id) : NULL;
    if (!json)
        return NULL;
    CommentState state;
    g_autoptr(Answer) answer = verdict_recall(visit->reader, id, &state);
    json_auto_t *whole = answer ? part_triage(visit, answer->triage) : json_null();
    const char *comment = answer ? answer->comment : NULL;
    g_autoptr(Reply) reply = store_reply(visit->store, id);
    if (comment && state == COMMENT_POSTED && reply->posted_text)
        comment = reply->posted_text;
    const char *guess = answer ? verdict_of(answer->triage) : NULL;
    json_t *people = people_decided(visit->store, report);
    gboolean marked = json_is_object(json_object_get(people, "duplicate_of"));
    json_object_update_new(
        json, json_pack("{so ss? ss? so so ss?}", "failure", part_first_failure(report), "verdict",
                        marked ? "known" : guess, "bot_verdict", guess, "people", people, "comment",
                        part_text(comment), "comment_state", comment ? states[state] : NULL));
    part_add_guesses(json, report, whole);
    if (triage)
        *triage = json_incref(whole);
    return json;
}

json_t *part_failure(Store *store, const Failure *failure)
{
    json_t *json = failure_to_json(failure);
    json_auto_t *request = tracker_requests_find(store, REQUEST_FILE, failure->id);
    json_t *since = inbox_heading(store, failure->since);
    json_object_set_new(json, "since_run", since ? since : json_null());
    json_object_set_new(json, "filing", json_boolean(request && !failure->issue));
    json_object_update_new(
        json,
        json_pack("{so? so so?}", "issue", inbox_heading(store, failure->issue), "summary",
                  part_text(failure->summary), "rate",
                  failure->runs ? json_real((double)failure->failed_runs / failure->runs) : NULL));
    return json;
}

static gboolean is_issue(Store *store, const char *id)
{
    g_autoptr(Report) report = store_head(store, id);
    return report && report->kind == REPORT_ISSUE;
}

char *part_find_report(Store *store, const char *name, const char *project, GError **error)
{
    if (store_report_key(store, name))
        return g_strdup(name);
    g_autofree char *line = text_one_line(name, G_MAXINT);
    g_autoptr(GPtrArray) found = find_named_reports(store, line, project);
    if (project && !found->len) {
        g_ptr_array_unref(found);
        found = find_named_reports(store, line, NULL);
    }
    if (found->len == 1 ||
        (found->len && is_issue(store, found->pdata[0]) && !is_issue(store, found->pdata[1])))
        return g_strdup(found->pdata[0]);
    if (found->len)
        fail(error, ERROR_INPUT, "%s could be %s or %s: give the whole id", line,
             (char *)found->pdata[0], (char *)found->pdata[1]);
    else
        fail(error, ERROR_INPUT, "%s is not a stored report", line);
    return NULL;
}
