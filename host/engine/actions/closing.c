/* A person closes an issue as a duplicate, or takes that back. */
#include "engine/requests.h"

#include "engine/actions/actions.h"
#include "model/error.h"
#include "model/timestamp.h"
#include "store/tracker_requests.h"

/* The argument of an item that takes a closing back. */
#define REOPEN "reopen"

static gboolean check_duplicate(const Report *issue, const Report *original, GError **error)
{
    if (!issue || !original || issue->kind != REPORT_ISSUE || original->kind != REPORT_ISSUE)
        return fail(error, ERROR_INPUT, "both must be stored issues");
    if (g_str_equal(issue->id, original->id) || g_strcmp0(original->duplicate_of, issue->id) == 0)
        return fail(error, ERROR_INPUT, "%s would be a duplicate of itself", issue->id);
    if (issue->closed_at)
        return fail(error, ERROR_INPUT, "%s is closed already", issue->id);
    return original->private <= issue->private ||
           fail(error, ERROR_INPUT, "%s is private, and %s is public", original->id, issue->id);
}

gboolean engine_request_closing_as_duplicate(Engine *engine, const char *id,
                                             const char *original_id, const char *by,
                                             GError **error)
{
    g_autoptr(Report) issue = store_head(engine->store, id);
    g_autoptr(Report) original = store_head(engine->store, original_id);
    if (!check_duplicate(issue, original, error))
        return FALSE;
    const Policy *tracker = engine_policy(engine, issue->source);
    if (!tracker_check_able(tracker, CM_CLOSE_AS_DUPLICATE, issue->project, error))
        return FALSE;
    store_begin(engine->store);
    outbox_withdraw(engine->store, issue->id, OUTBOX_CLOSE_AS_DUPLICATE);
    tracker_requests_put(engine->store, REQUEST_CLOSE, issue->id, original->id, by,
                         timestamp_now());
    action_offer(engine, tracker, &duplicate_action,
                 (OutboxItem){.subject = original->id,
                              .destination = issue->id,
                              .action = OUTBOX_CLOSE_AS_DUPLICATE});
    return store_commit(engine->store, error);
}

gboolean engine_withdraw_closing(Engine *engine, const char *id, const char *original,
                                 GError **error)
{
    g_autoptr(Report) issue = store_head(engine->store, id);
    const Policy *tracker = issue ? engine_policy(engine, issue->source) : NULL;
    if (!tracker_check_able(tracker, CM_REOPEN_ISSUE, issue ? issue->project : id, error))
        return FALSE;
    store_begin(engine->store);
    outbox_withdraw(engine->store, id, OUTBOX_CLOSE_AS_DUPLICATE);
    tracker_requests_remove(engine->store, REQUEST_CLOSE, id);
    action_offer(engine, tracker, &duplicate_action,
                 (OutboxItem){.subject = (char *)original,
                              .destination = issue->id,
                              .action = OUTBOX_CLOSE_AS_DUPLICATE,
                              .argument = REOPEN});
    return store_commit(engine->store, error);
}

static gboolean plan_closing(Engine *engine, G_GNUC_UNUSED const Policy *policy, Dispatch *dispatch)
{
    g_autoptr(Report) issue = store_head(engine->store, dispatch->item->destination);
    g_autoptr(Report) original = store_head(engine->store, dispatch->item->subject);
    gboolean reopens = g_strcmp0(dispatch->item->argument, REOPEN) == 0;
    if (reopens ? !issue : !check_duplicate(issue, original, NULL))
        return FALSE;
    dispatch->action.type = reopens ? CM_REOPEN_ISSUE : CM_CLOSE_AS_DUPLICATE;
    dispatch->action.url = dispatch_keep(dispatch, g_strdup(issue->url));
    dispatch->action.duplicate_of = dispatch->item->subject;
    return TRUE;
}

const ActionKind duplicate_action = {plan_closing, NULL};
