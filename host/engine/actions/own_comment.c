#include "engine/actions/actions.h"

void own_comment_plan(const Policy *policy, const Reply *reply, Dispatch *dispatch)
{
    CmAction *action = &dispatch->action;
    action->marker = markup_marker(policy->markup);
    action->comment_id = dispatch_keep(dispatch, g_strdup(reply->comment_id));
    action->type = action->comment_id   ? CM_EDIT_COMMENT
                   : dispatch->searched ? CM_CREATE_COMMENT
                                        : CM_FIND_COMMENT;
}

static void replace(char **text, const char *with)
{
    g_free(*text);
    *text = g_strdup(with);
}

void own_comment_record(Engine *engine, const Dispatch *done, const Result *result)
{
    CmActionType type = done->action.type;
    g_autoptr(Reply) reply = store_reply(engine->store, done->item->destination);
    if (result->outcome == CM_GONE) {
        reply->comment_deleted |= type == CM_EDIT_COMMENT;
    } else if (type == CM_FIND_COMMENT) {
        replace(&reply->comment_id, result->text);
        reply->comment_deleted |= reply->sent && !result->text;
    } else {
        if (type == CM_CREATE_COMMENT)
            replace(&reply->comment_id, result->text);
        replace(&reply->sent, done->digest);
        replace(&reply->posted_text, done->action.text);
    }
    store_put_reply(engine->store, reply);
}
