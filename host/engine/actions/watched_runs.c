/* Which runs the bot may act on. */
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
           is_usual_main_branch(run->branch);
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
