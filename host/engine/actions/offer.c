/* Plans an item of any kind, and queues it or prints it. */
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

void dispatch_free(Dispatch *dispatch)
{
    if (!dispatch)
        return;
    outbox_item_free(dispatch->item);
    g_ptr_array_unref(dispatch->texts);
    g_free(dispatch);
}

const char *dispatch_keep(Dispatch *dispatch, char *text)
{
    g_ptr_array_add(dispatch->texts, text);
    return text;
}

gboolean dispatch_was_done(Engine *engine, const Policy *policy, const Dispatch *dispatch)
{
    return dispatch->deed && deeds_contain(engine->store, dispatch->deed, !policy->post);
}

Dispatch *action_plan(Engine *engine, const Policy *policy, const ActionKind *kind,
                      const OutboxItem *item, const Result *search)
{
    g_autoptr(Dispatch) dispatch = g_new0(Dispatch, 1);
    dispatch->item = outbox_item_copy(item);
    dispatch->texts = g_ptr_array_new_with_free_func(g_free);
    dispatch->searched = search != NULL;
    dispatch->found = search && search->text;
    dispatch->action.report = dispatch->item->destination;
    gboolean wanted =
        kind->plan(engine, policy, dispatch) && !dispatch_was_done(engine, policy, dispatch);
    return wanted ? g_steal_pointer(&dispatch) : NULL;
}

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
