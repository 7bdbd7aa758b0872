#include "github/tracker/repository.h"

#include "github/api/api.h"

static json_t *facts(Flow *flow)
{
    return repository_cursor(flow, "repository");
}

gboolean repository_is_private(Flow *flow)
{
    return !json_is_false(json_object_get(facts(flow), "private"));
}

gboolean repository_watches_branch(Flow *flow, const char *branch)
{
    return g_str_equal(branch, text_at(facts(flow), "default_branch")) ||
           site_list_matches(&flow->github->site, "watched_branches", branch);
}

gboolean repository_has_issues(Flow *flow)
{
    return !json_is_false(json_object_get(facts(flow), "has_issues"));
}

gboolean repository_hides_permissions(Flow *flow)
{
    const json_t *rights = json_object_get(facts(flow), "permissions");
    return json_is_false(json_object_get(rights, flow->github->gitea ? "admin" : "push"));
}

char *repository_report_id(Flow *flow, gint64 number)
{
    return g_strdup_printf("%s#%" G_GINT64_FORMAT, repository_name(flow), number);
}

gboolean repository_select(Flow *flow, const char *name, gint64 id)
{
    Repository *previous = flow->repository;
    for (guint i = 0; i < flow->github->repositories->len; i++) {
        flow->repository = flow->github->repositories->pdata[i];
        if (g_ascii_strcasecmp(name, repository_name(flow)) == 0 ||
            g_ascii_strcasecmp(name, flow->repository->configured) == 0 ||
            (id && id == number_at(facts(flow), "id")))
            return TRUE;
    }
    flow->repository = previous;
    return FALSE;
}

gint64 repository_select_report(Flow *flow, const char *report)
{
    g_auto(GStrv) parts = g_strsplit(report, "#", 2);
    gint64 number = 0;
    if (g_strv_length(parts) == 2 && repository_select(flow, parts[0], 0))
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

void repository_emit_project(Flow *flow, const json_t *described)
{
    const char *name = text_at(described, "full_name");
    g_autofree char *new_issue = g_strdup_printf("%s/%s/issues/new", flow->github->web, name);
    flow_emit(flow, "project",
              json_pack("{sssbsssO*}", "project", name, "private", describes_private(described),
                        "new_issue_url", new_issue, "default_branch",
                        json_object_get(described, "default_branch")));
}

/* Names are kept by id, so a rename is seen even if `repos` was edited before the bot saw it. */
static void follow_rename(Flow *flow, const char *name, gint64 id)
{
    g_autofree char *key = g_strdup_printf("repository %" G_GINT64_FORMAT, id);
    json_t *known = id ? flow_cursor(flow, key) : facts(flow);
    const char *previous = text_at(known, "name");
    if (*previous && !g_str_equal(previous, name)) {
        flow_announce(flow, "%s is now named %s", previous, name);
        flow_emit(flow, "rename", json_pack("{ssss}", "project", previous, "to", name));
    }
    set_text(known, "name", name);
}

static gboolean agrees(Flow *flow, const json_t *described)
{
    return g_str_equal(text_at(facts(flow), "name"), text_at(described, "full_name")) &&
           repository_is_private(flow) == describes_private(described);
}

/* What can no longer be read may have been made private, so it is treated as such. */
static void lose_sight(Flow *flow)
{
    if (!repository_is_private(flow)) {
        flow_emit(flow, "project",
                  json_pack("{sssb}", "project", repository_name(flow), "private", 1));
        json_object_set_new(facts(flow), "private", json_true());
        json_object_del(facts(flow), "etag");
    }
    flow_fail(flow, CM_REFUSED, "the repository %s does not exist at %s, or %s",
              repository_name(flow), flow->github->api,
              github_is_anonymous(flow->github)
                  ? "needs a token: correct `repos`, or set one"
                  : "the token cannot read it: correct `repos`, or give the token access");
}

static void remember(Flow *flow, const Reply *reply)
{
    const char *name = text_at(reply->json, "full_name");
    json_t *known = facts(flow);
    gboolean changed =
        !agrees(flow, reply->json) ||
        !g_str_equal(text_at(known, "default_branch"), text_at(reply->json, "default_branch"));
    follow_rename(flow, name, number_at(reply->json, "id"));
    if (changed)
        repository_emit_project(flow, reply->json);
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

static void on_repository(Flow *flow, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    if (reply->status == HTTP_NOT_MODIFIED)
        return;
    if (reply_is_missing(reply))
        lose_sight(flow);
    else if (!reply_is_success(reply))
        reply_fail(flow, reply);
    else if (!is_repository_name(text_at(reply->json, "full_name")))
        flow_fail(flow, CM_RETRY, "%s does not describe a repository", reply->url);
    else
        remember(flow, reply);
}

void repository_refresh(Flow *flow)
{
    /* An earlier release kept fewer facts under the same ETag. */
    gboolean complete = json_object_get(facts(flow), "default_branch") != NULL;
    api_call(flow, &(Call){.url = "",
                           .etag = complete ? text_at(facts(flow), "etag") : NULL,
                           .lenient = TRUE,
                           .handler = on_repository});
}

/* Webhooks come out of order, so the API settles any difference. */
void repository_confirm(Flow *flow, const json_t *described)
{
    if (!agrees(flow, described))
        repository_refresh(flow);
}
