/* A dispatch: the plan for one item, and the texts that it owns. */
#include "engine/actions/actions.h"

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
