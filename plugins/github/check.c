/* Tries the credentials on each repository. */
#include "api.h"
#include "auth.h"
#include "entries.h"
#include "repository.h"

static void try_repository(Job *job, json_t *index)
{
    job->repository = job->github->repositories->pdata[json_integer_value(index)];
    g_autofree char *query = api_page_query(job, 1);
    g_autofree char *url = g_strconcat("/issues?", query, NULL);
    repository_refresh(job);
    api_call(job, &(Call){.url = url, .list = TRUE});
}

/* An App's token is told that it has no rights, and may ask all the same. */
static void append_command_warnings(Job *job, GString *text)
{
    const GitHub *github = job->github;
    if (!github->login || g_str_has_suffix(github->login, "[bot]") ||
        *github->host->option_list(github->source, "writers"))
        return;
    for (guint i = 0; i < github->repositories->len; i++) {
        job->repository = github->repositories->pdata[i];
        if (repository_hides_permissions(job))
            g_string_append_printf(text,
                                   "; /crashmatch commands will be ignored on %s until %s has %s "
                                   "access there, or `writers` names who may give them",
                                   repository_name(job), github->login,
                                   github->gitea ? "admin" : "write");
    }
}

static void describe_access(Job *job, json_t *data G_GNUC_UNUSED)
{
    const GitHub *github = job->github;
    gboolean anonymous = github_is_anonymous(github);
    if (anonymous && github->host->option_flag(github->source, "post")) {
        job_fail(job, CM_REFUSED, "post = true needs a token or a GitHub App");
        return;
    }
    g_autoptr(GString) text = g_string_new("can read");
    for (guint i = 0; i < github->repositories->len; i++) {
        job->repository = github->repositories->pdata[i];
        g_string_append_printf(text, "%s %s%s", i ? "," : "", repository_name(job),
                               repository_is_private(job) ? " (private)" : "");
    }
    if (anonymous)
        g_string_append(text, " without a token");
    else
        g_string_append_printf(text, " as %s", github->login);
    append_command_warnings(job, text);
    job_set_result(job, CM_DONE, text->str);
}

void github_check(void *self, CmTask *task)
{
    Job *job = job_new(self, task);
    job->submits_nothing = TRUE;
    auth_identify(job);
    for (guint i = 0; i < job->github->repositories->len; i++) {
        json_auto_t *index = json_integer(i);
        job_then(job, try_repository, index);
    }
    job_then(job, describe_access, NULL);
    job_run(job);
}
