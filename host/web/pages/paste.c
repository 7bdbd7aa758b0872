#include "web/pages/paste.h"

#include "model/error.h"
#include "model/text.h"
#include "store/failures.h"
#include "web/form.h"
#include "web/pages/asking.h"
#include "web/pages/failure_list.h"
#include "web/pages/parts.h"

enum { MOST_FAILURES = 10, MAX_KEPT_PASTE_BYTES = 256 << 10 };

static Report *pasted_report(const GString *form, GError **error)
{
    g_autoptr(GBytes) text = form_bytes(form, "text");
    g_autofree char *project = form_text(form, "project");
    g_autofree char *private = form_text(form, "private");
    if (!text) {
        fail(error, ERROR_INPUT, "\"text\" is needed, as a URL-encoded form field");
        return NULL;
    }
    Report *report =
        report_of_bytes(g_bytes_get_data(text, NULL), g_bytes_get_size(text), project, error);
    if (!report)
        return NULL;
    report->private = g_strcmp0(private, "true") == 0;
    /* A log has no title, and its first line may be the start of a trace. */
    char *whole = g_strconcat(report->title, "\n", report->body, NULL);
    g_free(report->body);
    report->body = whole;
    return report;
}

/* What the form is filled with again. */
static json_t *paste_to_json(const Visit *visit, const Report *report)
{
    gboolean kept = !visit->wants_json && strlen(report->body) <= MAX_KEPT_PASTE_BYTES;
    return json_pack("{so so sb so}", "typed", part_text(kept ? report->body : NULL), "project",
                     part_text(report->project), "private", report->private, "signatures",
                     signatures_to_json(report->signatures));
}

/* The matcher knows a failure that has drifted. Without it, only a fingerprint tells. */
static json_t *failures_seen(const Visit *visit, const json_t *json, Period period)
{
    const json_t *triage = json_object_get(json, "triage");
    const json_t *list = json_is_object(triage)
                             ? json_object_get(triage, "failures")
                             : json_object_get(json_object_get(json, "paste"), "signatures");
    json_t *seen = json_array();
    g_autoptr(GPtrArray) listed = names_new();
    for (size_t i = 0; i < MIN(json_array_size(list), MOST_FAILURES); i++) {
        const json_t *each = json_array_get(list, i);
        g_autofree char *id = text_from_json(json_object_get(each, "id"));
        g_autoptr(Failure) failure = store_failure(visit->store, AUDIENCE_PRIVATE, id);
        if (!failure) {
            g_free(id);
            id = store_failure_of_fingerprint(
                visit->store, AUDIENCE_PRIVATE,
                json_string_value(json_object_get(each, "fingerprint")));
            failure = store_failure(visit->store, AUDIENCE_PRIVATE, id);
        }
        if (failure && !names_contain(listed, failure->id)) {
            names_add(listed, failure->id);
            json_array_append_new(seen, failure_entry(visit, failure, period));
        }
    }
    return seen;
}

void paste_add_triage(json_t *json, const Visit *visit, Period period, GError **error)
{
    Report *report = pasted_report(visit->exchange->body, error);
    if (!report)
        return;
    asking_extract(visit, report);
    json_object_set_new(json, "paste", paste_to_json(visit, report));
    asking_add_answer(json, visit, question_ask(visit->engine_thread, report),
                      visit->wants_json ? WAIT_FOR_EVER : WAIT_UNLESS_REBUILDING, error);
    json_object_set_new(json, "failures", failures_seen(visit, json, period));
}
