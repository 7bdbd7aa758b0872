#include "github/base/section.h"

gboolean github_is_anonymous(const GitHub *github)
{
    return !github->app_key && !github->site.host->secret(github->site.source, "token");
}

gboolean github_reads_runs(const GitHub *github)
{
    return *site_list(&github->site, "workflows") && !github_is_anonymous(github);
}

static void clear_flow(Flow *flow)
{
    json_decref(flow->writers);
}

Flow *github_flow_new(GitHub *github, CmTask *task)
{
    Flow *flow = flow_new(sizeof(Flow), &github->site, task);
    flow->core.clear = clear_flow;
    flow->github = github;
    flow->repository = github->repositories->pdata[0];
    flow->writers = json_object();
    return flow;
}

json_t *repository_cursor(Flow *flow, const char *topic)
{
    g_autofree char *name = g_ascii_strdown(flow->repository->configured, -1);
    g_autofree char *key = g_strjoin(" ", name, topic, NULL);
    return flow_cursor(flow, key);
}

const char *repository_name(Flow *flow)
{
    const char *name = text_at(repository_cursor(flow, "repository"), "name");
    return *name ? name : flow->repository->configured;
}
