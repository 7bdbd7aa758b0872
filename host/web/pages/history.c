#include "web/pages/history.h"

#include "model/text.h"
#include "store/failures.h"
#include "store/tracker_requests.h"
#include "web/pages/paging.h"
#include "web/pages/parts.h"

enum { DECISIONS_PER_PAGE = 50, DECISIONS_BESIDE = 10 };

/* What names the failure that a report has under a fingerprint; for NULL, its first. */
static json_t *failure_meant(Store *store, const char *report, const char *fingerprint)
{
    g_autoptr(GPtrArray) failures = store_failures_of_report(store, AUDIENCE_PRIVATE, report);
    const Failure *meant = failures->len ? failures->pdata[0] : NULL;
    for (guint i = 1; i < failures->len; i++)
        if (g_strcmp0(((Failure *)failures->pdata[i])->fingerprint, fingerprint) == 0)
            meant = failures->pdata[i];
    return meant ? json_pack("{so so}", "id", text_to_json(meant->id), "summary",
                             part_text(meant->summary))
                 : NULL;
}

static const char *action_of(Store *store, const char *report, const Decision *decision)
{
    json_auto_t *closing = tracker_requests_find(store, REQUEST_CLOSE, report);
    gboolean closes =
        decision->type == DECISION_SAME &&
        g_strcmp0(json_string_value(json_object_get(closing, "target")), decision->target) == 0;
    return closes ? REQUEST_CLOSE : decision_names[decision->type];
}

static json_t *filing_entry(Store *store, const char *id)
{
    json_auto_t *request = tracker_requests_find(store, REQUEST_FILE, id);
    g_autoptr(Failure) failure = request ? store_failure(store, AUDIENCE_PRIVATE, id) : NULL;
    if (!failure)
        return NULL;
    return json_pack("{ss ss sn so? s{so so} sO sO}", "action", REQUEST_FILE, "key", REQUEST_FILE,
                     "report", "target",
                     failure->issue ? part_name_report(store, failure->issue) : NULL, "failure",
                     "id", text_to_json(id), "summary", part_text(failure->summary), "by",
                     json_object_get(request, "by"), "time", json_object_get(request, "time"));
}

static json_t *entry_of(Store *store, const char *report, const Decision *decision)
{
    g_autofree char *key = decision_key(decision);
    return json_pack("{ss so so so? so? so? so so}", "action", action_of(store, report, decision),
                     "key", text_to_json(key), "report", part_name_report(store, report), "target",
                     decision->target ? part_name_report(store, decision->target) : NULL, "failure",
                     failure_meant(store, report, decision->fingerprint), "target_failure",
                     failure_meant(store, decision->target, decision->target_fingerprint), "by",
                     part_text(decision->by), "time", part_time(decision->time));
}

static json_t *entries_of(Store *store, const json_t *rows)
{
    json_t *entries = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        g_autofree char *id = text_from_json(json_object_get(row, "subject"));
        if (json_is_null(json_object_get(row, "place"))) {
            json_array_append_new(entries, filing_entry(store, id));
            continue;
        }
        g_autoptr(Report) head = store_head(store, id);
        json_int_t place = json_integer_value(json_object_get(row, "place"));
        if (head && place < head->decisions->len)
            json_array_append_new(entries, entry_of(store, id, head->decisions->pdata[place]));
    }
    return entries;
}

json_t *history_of(Store *store, DecisionFilter filter)
{
    json_auto_t *rows = decision_log(store, filter, 0, DECISIONS_BESIDE);
    return entries_of(store, rows);
}

json_t *history_entry(Store *store, const char *report, const char *key)
{
    g_autoptr(Report) head = store_head(store, report);
    for (guint i = 0; head && i < head->decisions->len; i++) {
        g_autofree char *held = decision_key(head->decisions->pdata[i]);
        if (g_strcmp0(held, key) == 0)
            return entry_of(store, report, head->decisions->pdata[i]);
    }
    return NULL;
}

json_t *page_history(const Visit *visit, GError **error)
{
    Paging paging;
    if (!paging_read(&paging, visit, "page", DECISIONS_PER_PAGE, error))
        return NULL;
    json_auto_t *rows =
        decision_log(visit->store, (DecisionFilter){0}, paging_offset(paging), paging.size);
    json_int_t count = json_integer_value(json_object_get(json_array_get(rows, 0), "count"));
    return json_pack("{so so}", "decisions", entries_of(visit->store, rows), "pages",
                     paging_to_json(paging, count));
}
