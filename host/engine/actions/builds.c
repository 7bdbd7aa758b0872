/* What a failed build's triage sets in motion, beyond its own comment. */
#include "engine/actions/actions.h"

static gboolean is_watched_branch(Engine *engine, const Policy *policy, const Report *run)
{
    for (guint i = 0; i < policy->watched_branches->len; i++)
        if (g_pattern_match_simple(policy->watched_branches->pdata[i], run->branch))
            return TRUE;
    if (policy->watched_branches->len)
        return FALSE;
    g_autoptr(Project) project = store_project(engine->store, run->project);
    return g_strcmp0(project->default_branch, run->branch) == 0 ||
           g_strv_contains((const char *[]){"main", "master", "trunk", NULL}, run->branch);
}

gboolean is_watched_run(Engine *engine, const Policy *policy, const Report *run)
{
    return !run->pull_request && !run->fork &&
           (!run->branch || is_watched_branch(engine, policy, run));
}

gboolean is_new_run(Engine *engine, const Report *run)
{
    g_autoptr(Reply) reply = store_reply(engine->store, run->id);
    return report_is_new(engine, run, reply);
}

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
        builds_offer_pull_request_comment(engine, build->pull_request);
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
