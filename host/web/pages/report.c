#include "web/pages/pages.h"

#include "match/remarks/statements.h"
#include "model/text.h"
#include "store/failures.h"
#include "web/pages/history.h"
#include "web/pages/parts.h"
#include "web/pages/report_entry.h"
#include "web/question.h"

enum { SHOWN_CHARACTERS = 20000, MOST_NAMED = 10, MOST_FAILURES = 50 };

/* Only a history's newest reports were triaged as they came. */
static json_t *triage_now(const Visit *visit, const Report *stored, GError **error)
{
    Report *report = report_copy(stored);
    if (!report->private)
        report_remove_private_pieces(report);
    ask_forget_outcome(report);
    g_autoptr(Answer) answer =
        question_wait(question_ask(visit->engine_thread, report), WAIT_BRIEFLY, error);
    return answer ? part_triage(visit, answer->triage) : json_null();
}

static json_t *failures_of(Store *store, const char *id)
{
    g_autoptr(GPtrArray) failures = store_failures_of_report(store, AUDIENCE_PRIVATE, id);
    json_t *list = json_array();
    for (guint i = 0; i < MIN(failures->len, MOST_FAILURES); i++)
        json_array_append_new(list, part_failure(store, failures->pdata[i]));
    return json_pack("{so si}", "failures", list, "failures_left_out",
                     (int)(failures->len - json_array_size(list)));
}

json_t *page_report(const Visit *visit, GError **error)
{
    const char *id = visit_parameter(visit, "id");
    g_autoptr(Report) report = store_report(visit->store, id, AUDIENCE_PRIVATE);
    json_t *triage = NULL;
    json_t *json = report ? report_entry(visit, id, &triage) : NULL;
    if (!json)
        return NULL;
    gboolean late = json_is_null(triage) && report->kind != REPORT_CHANGE;
    if (late) {
        triage = triage_now(visit, report, error);
        report_entry_add_guesses(json, report, triage);
    }
    g_autoptr(GPtrArray) signatures = report_all_signatures(report);
    g_autofree char *body = report->body ? redact(visit->redactor, report->body) : NULL;
    gboolean cut = body && g_utf8_strlen(body, -1) > SHOWN_CHARACTERS;
    if (cut)
        *g_utf8_offset_to_pointer(body, SHOWN_CHARACTERS) = '\0';
    g_autoptr(GPtrArray) named = references_in_text(report, text_or(body, ""));
    part_cut(named, MOST_NAMED);
    json_object_update_new(
        json, json_pack("{so so sb so so sb so}", "author", part_text(report->author), "body",
                        part_text(body), "body_is_cut", cut, "signatures",
                        signatures_to_json(signatures), "triage", triage, "triaged_late", late,
                        "named", part_headings(visit->store, named)));
    json_object_update_new(json, failures_of(visit->store, id));
    json_object_set_new(json, "decisions",
                        history_of(visit->store, (DecisionFilter){.report = id}));
    return json;
}
