#include "engine/decisions.h"

#include "engine/state.h"
#include "model/error.h"

static Report *find_head(Engine *engine, const char *id_or_url, GError **error)
{
    g_autofree char *id = store_find_report(engine->store, id_or_url);
    Report *head = id ? store_head(engine->store, id) : NULL;
    if (!head)
        fail(error, ERROR_INPUT, "%s is not a stored report", id_or_url ? id_or_url : "that");
    return head;
}

static gboolean store_decisions(Engine *engine, const Report *head, GError **error)
{
    store_begin(engine->store);
    store_put_head(engine->store, head);
    refresh_report(engine, head->id, REFRESH_SILENT);
    return store_commit(engine->store, error);
}

gboolean decisions_note(Engine *engine, Report *head, Decision decision, GError **error)
{
    if (decision.type <= DECISION_DIFFERENT && g_str_equal(head->id, decision.target))
        return fail(error, ERROR_INPUT, "a report cannot be compared with itself");
    g_autoptr(Report) target = decision.target ? store_head(engine->store, decision.target) : NULL;
    decision.private |= target && target->private;
    decisions_put(head->decisions, &decision);
    return TRUE;
}

gboolean engine_decide(Engine *engine, const char *report, const Decision *decision, GError **error)
{
    g_autoptr(Report) head = find_head(engine, report, error);
    gboolean has_target = decision->type != DECISION_SPLIT && decision->type != DECISION_MUTE;
    g_autoptr(Report) target =
        head && has_target ? find_head(engine, decision->target, error) : NULL;
    if (!head || (has_target && !target))
        return FALSE;
    if (decision->type == DECISION_TIE && target->kind != REPORT_ISSUE)
        return fail(error, ERROR_INPUT, "%s is not an issue", target->id);
    Decision stored = *decision;
    stored.target = target ? target->id : NULL;
    return decisions_note(engine, head, stored, error) && store_decisions(engine, head, error);
}

gboolean engine_undo_decision(Engine *engine, const char *report, const char *key, GError **error)
{
    g_autoptr(Report) head = find_head(engine, report, error);
    if (!head)
        return FALSE;
    if (!decisions_remove(head->decisions, key))
        return fail(error, ERROR_INPUT, "%s has no such decision", head->id);
    return store_decisions(engine, head, error);
}
