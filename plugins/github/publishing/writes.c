#include "github/publishing/writes.h"

#include "github/tracker/moves.h"
#include "github/tracker/repository.h"

char *issue_path(const json_t *number, const char *rest)
{
    return g_strdup_printf("/issues/%" JSON_INTEGER_FORMAT "%s", json_integer_value(number), rest);
}

void end_as_gone(Flow *flow, json_t *data G_GNUC_UNUSED)
{
    if (!repository_has_issues(flow) && flow->action->type != CM_EDIT_COMMENT)
        flow_fail(flow, CM_REFUSED, "%s has its issues switched off", repository_name(flow));
    else
        flow_fail(flow, CM_GONE, "%s%s no longer exists",
                  flow->action->type == CM_EDIT_COMMENT ? "the comment on " : "",
                  flow->action->report);
}

static void end_as_moved(Flow *flow, json_t *data G_GNUC_UNUSED)
{
    flow_fail(flow, CM_RETRY, "%s has moved", flow->action->report);
}

gboolean check_written(Flow *flow, const Reply *reply, const json_t *number)
{
    gboolean moved = reply->status / 100 == 3;
    if (reply_is_success(reply))
        return TRUE;
    if (!moved && !reply_is_missing(reply)) {
        reply_fail(flow, reply);
        return FALSE;
    }
    repository_refresh(flow);
    moves_locate(flow, json_integer_value(number));
    flow_then(flow, moved ? end_as_moved : end_as_gone, NULL);
    return FALSE;
}

static void await_turn(Flow *flow, json_t *data G_GNUC_UNUSED)
{
    GitHub *github = flow->github;
    gint64 now = g_get_monotonic_time();
    gint64 turn = MAX(now, github->next_write_at);
    github->next_write_at =
        turn + site_number(&github->site, "write_interval_ms") * G_TIME_SPAN_MILLISECOND;
    if (turn > now)
        flow_sleep(flow, (guint64)(turn - now) / G_TIME_SPAN_MILLISECOND + 1);
}

void write_to(Flow *flow, Call call)
{
    call.lenient = TRUE;
    flow_then(flow, await_turn, NULL);
    api_call(flow, &call);
}
