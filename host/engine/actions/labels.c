/* Adds a component's label, or assigns a person. */
#include "engine/actions/actions.h"

#include "model/text.h"

/* The bot's choice is noted before it is made, so that it is never taken for a person's. */
static gboolean plan(Engine *engine, const Policy *policy, Dispatch *dispatch)
{
    const OutboxItem *item = dispatch->item;
    gboolean label = item->action == OUTBOX_LABEL;
    g_autoptr(Report) report = store_head(engine->store, item->subject);
    g_autoptr(Reply) reply = store_reply(engine->store, item->subject);
    if (!report || (label ? policy->label_above : policy->assign_above) <= 0 || reply->frozen ||
        report->closed_at || reply->quiet ||
        (label ? report->components : report->assignees)->len ||
        !report_is_new(engine, report, reply))
        return FALSE;
    names_add(label ? report->bot_components : report->bot_assignees, item->argument);
    store_put_head(engine->store, report);
    dispatch->action.type = label ? CM_ADD_LABEL : CM_ASSIGN;
    dispatch->action.url = dispatch_keep(dispatch, g_strdup(report->url));
    dispatch->action.marker = markup_marker(policy->markup);
    dispatch->action.text = item->argument;
    return TRUE;
}

const ActionKind label_action = {plan, NULL};

static void offer(Engine *engine, const Policy *policy, const Report *report, OutboxAction action,
                  const GPtrArray *suggestions, double threshold)
{
    const Suggestion *first = suggestions->len ? suggestions->pdata[0] : NULL;
    const GPtrArray *done = action == OUTBOX_LABEL ? report->bot_components : report->bot_assignees;
    if (first && threshold > 0 && first->probability >= threshold && !done->len)
        action_offer(engine, policy, &label_action,
                     (OutboxItem){.subject = report->id,
                                  .destination = report->id,
                                  .action = action,
                                  .argument = first->name});
}

void labels_offer(Engine *engine, const Report *report, const Reply *reply, const Advice *advice)
{
    const Policy *policy = engine_policy(engine, report->source);
    const Triage *triage = advice->triages->pdata[0];
    if (!policy || !policy->post || report->kind != REPORT_ISSUE || reply->frozen)
        return;
    if (policy_offers(policy, CM_ADD_LABEL))
        offer(engine, policy, report, OUTBOX_LABEL, triage->components, policy->label_above);
    if (policy_offers(policy, CM_ASSIGN))
        offer(engine, policy, report, OUTBOX_ASSIGN, triage->assignees, policy->assign_above);
}
