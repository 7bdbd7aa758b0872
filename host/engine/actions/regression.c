/* When a fixed failure is back: one note on its issue for each closing, and perhaps a reopening.
 * An item's argument is the time of that closing. */
#include "engine/actions/actions.h"

#include "reply/issue_text.h"

static char *closing_of(const Report *issue)
{
    return g_strdup_printf("%" G_GINT64_FORMAT, issue->closed_at);
}

void regression_consider(Engine *engine, const Policy *policy, const Report *build,
                         const Failure *failure)
{
    g_autoptr(Report) issue = failure->issue ? store_head(engine->store, failure->issue) : NULL;
    const Policy *tracker = issue ? engine_policy(engine, issue->source) : NULL;
    if (!tracker || !issue->closed_at || build->created_at <= issue->closed_at)
        return;
    g_autofree char *closing = closing_of(issue);
    OutboxItem item = {.subject = build->id, .destination = issue->id, .argument = closing};
    item.action = OUTBOX_REGRESSION_NOTE;
    if (policy_offers(tracker, CM_CREATE_COMMENT))
        action_offer(engine, tracker, &regression_note_action, item);
    item.action = OUTBOX_REOPEN;
    if (policy->reopen_issues && policy_offers(tracker, CM_REOPEN_ISSUE))
        action_offer(engine, tracker, &reopen_action, item);
}

/* Returns the issue, if the bot may still write on it about the build. */
static Report *plan_on_issue(Engine *engine, const Report *build, const char *deed,
                             Dispatch *dispatch)
{
    const OutboxItem *item = dispatch->item;
    g_autoptr(Report) issue = store_head(engine->store, item->destination);
    g_autoptr(Reply) reply = store_reply(engine->store, item->destination);
    if (!build || !issue || reply->quiet || build->private > issue->private)
        return NULL;
    g_autofree char *closing = closing_of(issue);
    if (issue->closed_at &&
        (issue->resolution > RESOLVED_FIXED || !g_str_equal(closing, item->argument)))
        return NULL;
    dispatch->action.url = dispatch_keep(dispatch, g_strdup(issue->url));
    dispatch->deed = dispatch_keep(dispatch, g_strjoin(" ", deed, issue->id, item->argument, NULL));
    return g_steal_pointer(&issue);
}

static gboolean plan_note(Engine *engine, const Policy *policy, Dispatch *dispatch)
{
    g_autoptr(Report) build = store_head(engine->store, dispatch->item->subject);
    g_autoptr(Report) issue = plan_on_issue(engine, build, "note", dispatch);
    g_autoptr(Reply) reply = store_reply(engine->store, dispatch->item->subject);
    g_autoptr(Triage) whole = issue && reply->triage ? triage_deserialise(reply->triage) : NULL;
    const Failure *failure = NULL;
    for (guint i = 0; whole && !failure && i < whole->failures->len; i++)
        if (g_strcmp0(((const Failure *)whole->failures->pdata[i])->issue, issue->id) == 0)
            failure = whole->failures->pdata[i];
    if (!failure || dispatch->found)
        return FALSE;
    g_autoptr(Triage) triage = triage_of_failure(engine->store, build->id, failure->fingerprint);
    StoreView view = {engine->store, audience_of(issue)};
    Venue venue = venue_in(issue->project, policy, &view);
    g_autofree char *name = g_strconcat("regression ", dispatch->item->argument, NULL);
    Writer writer = writer_with_marker(engine, policy, dispatch, name);
    write_regression_note(&writer, &venue, failure, build, triage);
    dispatch_set_text(dispatch, &writer);
    dispatch->action.type = dispatch->searched ? CM_CREATE_COMMENT : CM_FIND_COMMENT;
    dispatch->counts_toward_cap = TRUE;
    return TRUE;
}

static gboolean plan_reopening(Engine *engine, G_GNUC_UNUSED const Policy *policy,
                               Dispatch *dispatch)
{
    g_autoptr(Report) build = store_head(engine->store, dispatch->item->subject);
    g_autoptr(Report) issue = plan_on_issue(engine, build, "reopen", dispatch);
    const Policy *builds = issue ? engine_policy(engine, build->source) : NULL;
    dispatch->action.type = CM_REOPEN_ISSUE;
    return builds && builds->reopen_issues && issue->closed_at;
}

const ActionKind regression_note_action = {plan_note, NULL};
const ActionKind reopen_action = {plan_reopening, NULL};
