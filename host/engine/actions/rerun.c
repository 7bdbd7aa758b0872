/* Asks for one rerun a commit, if nothing in its failed jobs is the code's fault. */
#include "engine/actions/actions.h"

#include "model/timestamp.h"
#include "store/passed_runs.h"
#include "store/runs.h"

static gboolean is_chance(const Failure *failure)
{
    if (failure->blame == BLAME_NEW)
        return FALSE;
    return failure->flaky || failure->class == CLASS_INFRASTRUCTURE;
}

static gboolean failed_by_chance(Engine *engine, const Report *run)
{
    g_autoptr(Triage) triage =
        run->fork || run->attempt > 1 ? NULL : finished_triage(engine, run->id);
    for (guint i = 0; triage && i < triage->failures->len; i++)
        if (!is_chance(triage->failures->pdata[i]))
            return FALSE;
    return triage && triage->failures->len;
}

/* An old build is triaged again when its failure turns out to be flaky. */
static gboolean is_recent(const Report *build)
{
    return MAX(build->created_at, build->updated_at) > timestamp_now() - SECONDS_PER_DAY;
}

void rerun_consider(Engine *engine, const Policy *policy, const Report *build)
{
    if (policy->rerun_flaky && is_recent(build) && policy_offers(policy, CM_RERUN_FAILED_JOBS) &&
        build->commit && failed_by_chance(engine, build))
        action_offer(engine, policy, &rerun_action,
                     (OutboxItem){.subject = build->id,
                                  .destination = build->id,
                                  .action = OUTBOX_RERUN,
                                  .held_by = policy->source});
}

static gboolean is_superseded(Engine *engine, const Report *build)
{
    if (!build->pull_request)
        return FALSE;
    g_autoptr(GPtrArray) runs = runs_of_pull_request(engine->store, build->pull_request);
    g_autofree char *newest = runs_newest_commit(engine->store, build->pull_request, runs);
    return g_strcmp0(newest, build->commit) != 0;
}

static gboolean plan(Engine *engine, const Policy *policy, Dispatch *dispatch)
{
    g_autoptr(Report) build = store_head(engine->store, dispatch->item->subject);
    if (!build || !policy->rerun_flaky || !is_recent(build))
        return FALSE;
    dispatch->deed =
        dispatch_keep(dispatch, g_strjoin(" ", "rerun", build->project, build->commit, NULL));
    if (dispatch_was_done(engine, policy, dispatch) || is_superseded(engine, build))
        return FALSE;
    g_autoptr(GPtrArray) runs = runs_beside(engine->store, build);
    runs_keep_last_of_each_job(runs);
    gboolean stands = FALSE;
    for (guint i = 0; i < runs->len; i++) {
        const Report *run = runs->pdata[i];
        if (report_is_passed_run(run) ? run->attempt > 1 : !failed_by_chance(engine, run))
            return FALSE;
        stands |= g_str_equal(run->id, build->id);
    }
    dispatch->action.type = CM_RERUN_FAILED_JOBS;
    dispatch->action.url = dispatch_keep(dispatch, g_strdup(build->url));
    return stands;
}

const ActionKind rerun_action = {plan, NULL};
