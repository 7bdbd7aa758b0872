/* The comment that advises on a report. */
#include "engine/actions/actions.h"

#include "model/timestamp.h"

static Report *report_as_its_readers_see_it(Engine *engine, const char *id)
{
    g_autoptr(Report) head = store_head(engine->store, id);
    return head ? store_report(engine->store, id, audience_of(head)) : NULL;
}

static gboolean plan(Engine *engine, const Policy *policy, Dispatch *dispatch)
{
    g_autoptr(Report) report = report_as_its_readers_see_it(engine, dispatch->item->subject);
    g_autoptr(Reply) reply = store_reply(engine->store, dispatch->item->subject);
    g_autoptr(Wording) wording = report ? wording_for(engine, report, reply) : NULL;
    if (!wording || g_strcmp0(reply->sent, wording->digest) == 0)
        return FALSE;
    dispatch->action.url = dispatch_keep(dispatch, g_strdup(report->url));
    dispatch->action.text =
        dispatch_keep(dispatch, advise_write(engine, policy, report, report->project,
                                             wording->advice, wording->recurrences));
    dispatch->digest = dispatch_keep(dispatch, g_strdup(wording->digest));
    dispatch->has_recurrences = wording->recurrences->total > 0;
    own_comment_plan(policy, reply, dispatch);
    dispatch->counts_toward_cap =
        report->kind != REPORT_BUILD && (!reply->comment_id || !dispatch->item->held_by);
    return TRUE;
}

/* Advice is trimmed until it is first posted; from then on, what was left stands. */
static void keep_what_was_posted(Engine *engine, const Dispatch *done)
{
    g_autoptr(Reply) reply = store_reply(engine->store, done->item->subject);
    g_autoptr(Report) report = report_as_its_readers_see_it(engine, reply->report);
    g_autoptr(Wording) current = report ? wording_for(engine, report, reply) : NULL;
    if (current) {
        g_free(reply->advice);
        reply->advice = advice_serialise(current->advice);
    }
    if (done->has_recurrences)
        reply->recurred_at = timestamp_now();
    store_put_reply(engine->store, reply);
}

static void record(Engine *engine, const Dispatch *done, const Result *result)
{
    gboolean posted = result->outcome == CM_DONE && done->action.type != CM_FIND_COMMENT;
    if (posted)
        keep_what_was_posted(engine, done);
    own_comment_record(engine, done, result);
    if (posted)
        respond_offer_comment(engine, done->item->subject, done->item->source);
}

const ActionKind advice_action = {plan, record};
