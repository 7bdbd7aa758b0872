#include "repository.h"

#include "api.h"

static json_t *facts(Job *job)
{
    return job_cursor(job, "repository");
}

const char *repository_name(Job *job)
{
    const char *name = text_at(facts(job), "name");
    return *name ? name : job->repository->configured;
}

gboolean repository_is_private(Job *job)
{
    return !json_is_false(json_object_get(facts(job), "private"));
}

gboolean repository_has_issues(Job *job)
{
    return !json_is_false(json_object_get(facts(job), "has_issues"));
}

gboolean repository_hides_permissions(Job *job)
{
    const json_t *rights = json_object_get(facts(job), "permissions");
    return json_is_false(json_object_get(rights, job->github->gitea ? "admin" : "push"));
}

char *repository_report_id(Job *job, gint64 number)
{
    return g_strdup_printf("%s#%" G_GINT64_FORMAT, repository_name(job), number);
}

gboolean repository_select(Job *job, const char *name, gint64 id)
{
    Repository *previous = job->repository;
    for (guint i = 0; i < job->github->repositories->len; i++) {
        job->repository = job->github->repositories->pdata[i];
        if (g_ascii_strcasecmp(name, repository_name(job)) == 0 ||
            g_ascii_strcasecmp(name, job->repository->configured) == 0 ||
            (id && id == number_at(facts(job), "id")))
            return TRUE;
    }
    job->repository = previous;
    return FALSE;
}

gint64 repository_select_report(Job *job, const char *report)
{
    g_auto(GStrv) parts = g_strsplit(report, "#", 2);
    gint64 number = 0;
    if (g_strv_length(parts) == 2 && repository_select(job, parts[0], 0))
        g_ascii_string_to_signed(parts[1], 10, 1, G_MAXINT, &number, NULL);
    return number;
}

/* Gitea calls a repository public even when only those who sign in can see its owner. */
gboolean describes_private(const json_t *described)
{
    const char *owner = text_at(json_object_get(described, "owner"), "visibility");
    return !json_is_false(json_object_get(described, "private")) ||
           json_is_true(json_object_get(described, "internal")) ||
           (*owner && !g_str_equal(owner, "public"));
}

void repository_emit_project(Job *job, const json_t *described)
{
    const char *name = text_at(described, "full_name");
    g_autofree char *new_issue = g_strdup_printf("%s/%s/issues/new", job->github->web, name);
    job_emit(job, "project",
             json_pack("{sssbsssO*}", "project", name, "private", describes_private(described),
                       "new_issue_url", new_issue, "default_branch",
                       json_object_get(described, "default_branch")));
}

/* Names are kept by id, so a rename is seen even if `repos` was edited before the bot saw it. */
static void follow_rename(Job *job, const char *name, gint64 id)
{
    g_autofree char *key = g_strdup_printf("repository %" G_GINT64_FORMAT, id);
    json_t *known = id ? job_source_cursor(job, key) : facts(job);
    const char *previous = text_at(known, "name");
    if (*previous && !g_str_equal(previous, name)) {
        github_log(job->github, CM_LOG_INFO, "%s is now named %s", previous, name);
        job_emit(job, "rename", json_pack("{ssss}", "project", previous, "to", name));
    }
    set_text(known, "name", name);
}

static gboolean agrees(Job *job, const json_t *described)
{
    return g_str_equal(text_at(facts(job), "name"), text_at(described, "full_name")) &&
           repository_is_private(job) == describes_private(described);
}

/* What can no longer be read may have been made private, so it is treated as such. */
static void lose_sight(Job *job)
{
    if (!repository_is_private(job)) {
        job_emit(job, "project",
                 json_pack("{sssb}", "project", repository_name(job), "private", 1));
        json_object_set_new(facts(job), "private", json_true());
        json_object_del(facts(job), "etag");
    }
    job_fail(job, CM_REFUSED, "the repository %s does not exist at %s, or %s", repository_name(job),
             job->github->api,
             github_is_anonymous(job->github) ? "needs a token" : "the token cannot read it");
}

static void remember(Job *job, const Reply *reply)
{
    const char *name = text_at(reply->json, "full_name");
    json_t *known = facts(job);
    gboolean changed =
        !agrees(job, reply->json) ||
        !g_str_equal(text_at(known, "default_branch"), text_at(reply->json, "default_branch"));
    follow_rename(job, name, number_at(reply->json, "id"));
    if (changed)
        repository_emit_project(job, reply->json);
    set_text(known, "name", name);
    set_number(known, "id", number_at(reply->json, "id"));
    json_object_set_new(known, "private", json_boolean(describes_private(reply->json)));
    set_text(known, "etag", reply->etag);
    static const char *const kept[] = {"has_issues", "permissions", "default_branch"};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        json_object_set(known, kept[i], json_object_get(reply->json, kept[i]));
    if (!number_at(known, "first_read"))
        set_number(known, "first_read", reply->date);
}

static void on_repository(Job *job, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    if (reply->status == HTTP_NOT_MODIFIED)
        return;
    if (reply_is_missing(reply))
        lose_sight(job);
    else if (!reply_is_success(reply))
        api_fail(job, reply);
    else if (!is_repository_name(text_at(reply->json, "full_name")))
        job_fail(job, CM_RETRY, "%s does not describe a repository", reply->url);
    else
        remember(job, reply);
}

void repository_refresh(Job *job)
{
    /* An earlier release kept fewer facts under the same ETag. */
    gboolean complete = json_object_get(facts(job), "default_branch") != NULL;
    api_call(job, &(Call){.url = "",
                          .etag = complete ? text_at(facts(job), "etag") : NULL,
                          .lenient = TRUE,
                          .handler = on_repository});
}

/* Webhooks come out of order, so the API settles any difference. */
void repository_confirm(Job *job, const json_t *described)
{
    if (!agrees(job, described))
        repository_refresh(job);
}
