#include "writes.h"

#include "moves.h"
#include "repository.h"

char *issue_path(const json_t *number, const char *rest)
{
    return g_strdup_printf("/issues/%" JSON_INTEGER_FORMAT "%s", json_integer_value(number), rest);
}

void end_as_gone(Job *job, json_t *data G_GNUC_UNUSED)
{
    if (!repository_has_issues(job) && job->action->type != CM_EDIT_COMMENT)
        job_fail(job, CM_REFUSED, "%s has its issues switched off", repository_name(job));
    else
        job_fail(job, CM_GONE, "%s%s no longer exists",
                 job->action->type == CM_EDIT_COMMENT ? "the comment on " : "",
                 job->action->report);
}

static void end_as_moved(Job *job, json_t *data G_GNUC_UNUSED)
{
    job_fail(job, CM_RETRY, "%s has moved", job->action->report);
}

gboolean check_written(Job *job, const Reply *reply, const json_t *number)
{
    gboolean moved = reply->status / 100 == 3;
    if (reply_is_success(reply))
        return TRUE;
    if (!moved && !reply_is_missing(reply)) {
        api_fail(job, reply);
        return FALSE;
    }
    repository_refresh(job);
    moves_locate(job, json_integer_value(number));
    job_then(job, moved ? end_as_moved : end_as_gone, NULL);
    return FALSE;
}

static void await_turn(Job *job, json_t *data G_GNUC_UNUSED)
{
    GitHub *github = job->github;
    gint64 now = g_get_monotonic_time();
    gint64 turn = MAX(now, github->next_write_at);
    github->next_write_at =
        turn + option_number(github, "write_interval_ms") * G_TIME_SPAN_MILLISECOND;
    if (turn == now)
        return;
    job_suspend(job);
    github->host->after(job->task, (uint64_t)(turn - now) / G_TIME_SPAN_MILLISECOND + 1, job_run,
                        job);
}

void write_to(Job *job, Call call)
{
    call.lenient = TRUE;
    job_then(job, await_turn, NULL);
    api_call(job, &call);
}
