#include "engine/verdict.h"

#include "engine/state.h"
#include "store/recurrences.h"

static CommentState state_of(Engine *engine, const Report *report, const Reply *reply)
{
    const Policy *policy = engine_policy(engine, report->source);
    if (outbox_has(engine->store, report->id, OUTBOX_COMMENT))
        return COMMENT_QUEUED;
    if (reply->comment_deleted)
        return COMMENT_WITHHELD;
    if (reply->sent)
        return COMMENT_POSTED;
    return reply->printed && policy && !policy->post ? COMMENT_DRY_RUN : COMMENT_WITHHELD;
}

/* A report of the backlog has a triage from its rehearsal, and no advice. */
static Advice *recall_advice(const Report *report, const Reply *reply, CommentState state,
                             StoreView *view)
{
    if (reply->advice || state != COMMENT_WITHHELD)
        return advice_deserialise(reply->advice);
    g_autoptr(Report) filed = report_copy(report);
    ask_forget_outcome(filed);
    return advice_of_triage(triage_deserialise(reply->triage), filed, store_lookup, view);
}

Answer *verdict_recall(Engine *engine, const char *id, CommentState *state)
{
    g_autoptr(Reply) reply = store_reply(engine->store, id);
    g_autoptr(Answer) answer = g_new0(Answer, 1);
    answer->triage = reply->triage ? triage_deserialise(reply->triage) : NULL;
    answer->report = answer->triage ? store_report_for_its_readers(engine->store, id) : NULL;
    Report *report = answer->report;
    if (!report)
        return NULL;
    StoreView view = {engine->store, audience_of(report)};
    *state = state_of(engine, report, reply);
    g_autoptr(Advice) advice = recall_advice(report, reply, *state, &view);
    Recurrences *recurrences = store_recurrences(engine->store, id, view.audience);
    if (*state != COMMENT_WITHHELD || !advice_is_empty(advice, report))
        answer->comment = advise_write(engine, engine_policy(engine, report->source), report,
                                       report->project, advice, recurrences);
    recurrences_free(recurrences);
    return g_steal_pointer(&answer);
}
