/* Tries the credentials on each repository. */
#include "github/api/api.h"
#include "github/api/auth.h"
#include "github/entries.h"
#include "github/tracker/repository.h"

static void try_repository(Flow *flow, json_t *index)
{
    flow->repository = flow->github->repositories->pdata[json_integer_value(index)];
    g_autofree char *query = api_page_query(flow, 1);
    g_autofree char *url = g_strconcat("/issues?", query, NULL);
    repository_refresh(flow);
    api_call(flow, &(Call){.url = url, .list = TRUE});
    g_autofree char *runs = g_strconcat("/actions/runs?", query, NULL);
    if (github_reads_runs(flow->github))
        api_call(flow, &(Call){.url = runs});
}

/* An App's token is told that it has no rights, and may ask all the same. */
static void append_command_warnings(Flow *flow, GString *text)
{
    const GitHub *github = flow->github;
    if (!github->login || g_str_has_suffix(github->login, "[bot]") ||
        *site_list(&github->site, "writers"))
        return;
    for (guint i = 0; i < github->repositories->len; i++) {
        flow->repository = github->repositories->pdata[i];
        if (repository_hides_permissions(flow))
            g_string_append_printf(text,
                                   "; /crashmatch commands will be ignored on %s until %s has %s "
                                   "access there, or `writers` names who may give them",
                                   repository_name(flow), github->login,
                                   github->gitea ? "admin" : "write");
    }
}

static void describe_access(Flow *flow, json_t *data G_GNUC_UNUSED)
{
    const GitHub *github = flow->github;
    gboolean anonymous = github_is_anonymous(github);
    if (anonymous && site_flag(&github->site, "post")) {
        flow_fail(flow, CM_REFUSED, "post = true needs a token or a GitHub App");
        return;
    }
    if (anonymous && *site_list(&github->site, "workflows")) {
        flow_fail(flow, CM_REFUSED, "`workflows` needs a token or a GitHub App, to read the logs");
        return;
    }
    g_autoptr(GString) text = g_string_new("can read");
    for (guint i = 0; i < github->repositories->len; i++) {
        flow->repository = github->repositories->pdata[i];
        g_string_append_printf(text, "%s %s%s", i ? "," : "", repository_name(flow),
                               repository_is_private(flow) ? " (private)" : "");
    }
    if (anonymous)
        g_string_append(text, " without a token");
    else
        g_string_append_printf(text, " as %s", github->login);
    append_command_warnings(flow, text);
    flow_set_result(flow, CM_DONE, text->str);
}

void github_check(void *self, CmTask *task)
{
    Flow *flow = github_flow_new(self, task);
    flow->core.submits_nothing = TRUE;
    auth_identify(flow);
    for (guint i = 0; i < flow->github->repositories->len; i++) {
        json_auto_t *index = json_integer(i);
        flow_then(flow, try_repository, index);
    }
    flow_then(flow, describe_access, NULL);
    flow_run(flow);
}
