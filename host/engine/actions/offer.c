/* Queues an item of any kind, or prints it. */
#include "engine/actions/actions.h"

#include <string.h>

#include "model/text.h"
#include "store/announce.h"

const Verb action_verbs[] = {
    [CM_FIND_COMMENT] = {"post on", NULL},
    [CM_CREATE_COMMENT] = {"comment on", "commented on"},
    [CM_EDIT_COMMENT] = {"update the comment on", "updated the comment on"},
    [CM_ADD_LABEL] = {"label", "labelled"},
    [CM_ASSIGN] = {"assign", "assigned"},
    [CM_FIND_ISSUE] = {"file an issue in", NULL},
    [CM_CREATE_ISSUE] = {"file an issue in", "filed an issue in"},
    [CM_REOPEN_ISSUE] = {"reopen", "reopened"},
    [CM_CLOSE_AS_DUPLICATE] = {"close", "closed"},
    [CM_RERUN_FAILED_JOBS] = {"rerun the failed jobs of", "reran the failed jobs of"},
};

void action_print(Engine *engine, const CmAction *action, const char *destination)
{
    g_autofree char *place = text_one_line(destination, 300);
    const char *after_marker = action->text ? strchr(action->text, '\n') : NULL;
    announce_output(engine->store, "Would %s %s%s%s%s\n\n", action_verbs[action->type].to_do, place,
                    action->title ? ": " : "", action->title ? action->title : "",
                    after_marker ? after_marker : "");
}

void action_offer(Engine *engine, const Policy *policy, const ActionKind *kind, OutboxItem item)
{
    item.source = policy->source;
    if (policy->post) {
        outbox_add(engine->store, &item);
        engine->news = TRUE;
        return;
    }
    g_autoptr(Dispatch) dispatch =
        action_plan(engine, policy, kind, &item, &(Result){CM_DONE, NULL, 0});
    if (dispatch && dispatch->deed)
        deeds_add(engine->store, dispatch->deed, TRUE);
    if (dispatch)
        action_print(engine, &dispatch->action, item.destination);
}
