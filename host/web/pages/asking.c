#include "web/pages/asking.h"

#include "web/pages/parts.h"

void asking_extract(const Visit *visit, Report *report)
{
    g_autoptr(Rules) rules = NULL;
    g_autoptr(KnownIssues) known = NULL;
    engine_extraction_tools(visit->engine, &rules, &known);
    extract_head(rules, known, report);
}

void asking_add_answer(json_t *json, const Visit *visit, Question *question, Patience patience,
                       GError **error)
{
    g_autoptr(Answer) answer = question_wait(question, patience, error);
    json_object_set_new(json, "matcher_busy", json_boolean(!answer));
    if (answer)
        json_object_update_new(json, json_pack("{so so so}", "project",
                                               part_text(answer->report->project), "triage",
                                               part_triage(visit, answer->triage), "comment",
                                               part_text(answer->comment)));
    json_t *components = json_object_get(json_object_get(json, "triage"), "components");
    json_object_set(json, "area",
                    json_array_size(components) ? json_array_get(components, 0) : json_null());
}
