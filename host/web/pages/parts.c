#include "web/pages/parts.h"

#include "model/text.h"
#include "model/timestamp.h"
#include "store/inbox.h"
#include "store/tracker_requests.h"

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

json_t *part_first_failure(const Report *report)
{
    g_autoptr(GPtrArray) signatures = report ? report_all_signatures(report) : g_ptr_array_new();
    const Signature *first = signatures->len ? signatures->pdata[0] : NULL;
    return first ? json_pack("{so so so}", "report", text_to_json(report->id), "fingerprint",
                             text_to_json(first->fingerprint), "summary", part_text(first->summary))
                 : json_null();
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
