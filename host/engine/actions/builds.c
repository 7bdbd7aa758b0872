/* What a failed build's triage sets in motion, beyond its own comment. */
#include "engine/actions/actions.h"

/* Another build may be what shows that the failure is back. This one then repeats the issue. */
static gboolean lacks_fix(const Triage *triage, const Failure *failure)
{
    for (guint i = 0; i < triage->matches->len; i++) {
        const Match *match = triage->matches->pdata[i];
        if (match->same_failure && match->verdict == VERDICT_DUPLICATE &&
            g_strcmp0(match->id, failure->issue) == 0)
            return TRUE;
    }
    return FALSE;
}

void builds_respond(Engine *engine, const Report *build)
{
    const Policy *policy = engine_policy(engine, build->source);
    if (policy && policy->comment_on_pull_requests && build->pull_request)
        pull_request_offer(engine, build->pull_request);
    if (!policy || !is_new_run(engine, build))
        return;
    rerun_consider(engine, policy, build);
    gboolean may_write =
        (policy->file_issues || policy->reopen_issues) && is_watched_run(engine, policy, build);
    g_autoptr(Triage) triage = may_write ? finished_triage(engine, build->id) : NULL;
    for (guint i = 0; triage && i < triage->failures->len; i++) {
        const Failure *failure = triage->failures->pdata[i];
        if (!failure->id || failure->generic || failure->muted ||
            failure->class == CLASS_INFRASTRUCTURE)
            continue;
        if (failure->state == STATE_NEW && policy->file_issues)
            filing_consider(engine, policy, build, failure);
        else if (failure->state == STATE_REGRESSED && !lacks_fix(triage, failure))
            regression_consider(engine, policy, build, failure);
    }
}
