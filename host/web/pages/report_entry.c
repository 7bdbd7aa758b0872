#include "web/pages/report_entry.h"

#include "engine/verdict.h"
#include "match/remarks/statements.h"
#include "model/text.h"
#include "store/inbox.h"
#include "store/replies.h"
#include "web/pages/parts.h"

/* The first entry of one of a triage's lists, if the bot is sure enough to say it. */
static json_t *first_shown(const json_t *triage, const char *list)
{
    json_t *first = json_array_get(json_object_get(triage, list), 0);
    gboolean shown = json_is_true(json_object_get(first, "shown")) ||
                     json_is_string(json_object_get(first, "verdict"));
    return shown ? first : json_null();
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

void report_entry_add_guesses(json_t *json, const Report *report, const json_t *triage)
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

json_t *report_entry(const Visit *visit, const char *id, json_t **triage)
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
    report_entry_add_guesses(json, report, whole);
    if (triage)
        *triage = json_incref(whole);
    return json;
}
