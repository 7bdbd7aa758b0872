#include "github/tracker/roles.h"

#include "github/api/api.h"

const char *author_of(const json_t *item)
{
    return text_at(json_object_get(item, "user"), "login");
}

gboolean is_bot(const GitHub *github, const json_t *user)
{
    const char *login = text_at(user, "login");
    return g_str_equal(text_at(user, "type"), "Bot") || g_str_has_suffix(login, "[bot]") ||
           site_list_matches(&github->site, "bots", login);
}

gboolean is_marked(const json_t *item)
{
    return g_str_has_prefix(text_at(item, "body"), MARKER_START);
}

gboolean is_own(const GitHub *github, const json_t *item, const char *marker)
{
    return github->login && g_ascii_strcasecmp(author_of(item), github->login) == 0 &&
           g_str_has_prefix(text_at(item, "body"), marker);
}

static void on_permission(Flow *flow, const Reply *reply, json_t *item)
{
    static const char *const writing[] = {"write", "admin", "owner", NULL};
    if (reply->status == HTTP_FORBIDDEN)
        github_log(flow->github, CM_LOG_WARNING,
                   "cannot tell whether %s has write access: give the bot's account write access "
                   "(on Gitea, make it an administrator), or name that person in `writers`",
                   author_of(item));
    gboolean writes =
        reply_is_success(reply) && g_strv_contains(writing, text_at(reply->json, "permission"));
    json_object_set_new(flow->writers, author_of(item), json_boolean(writes));
}

static gboolean is_known_writer(const GitHub *github, const json_t *item)
{
    for (const char *const *login = site_list(&github->site, "writers"); *login; login++)
        if (g_ascii_strcasecmp(*login, author_of(item)) == 0)
            return TRUE;
    return g_str_equal(text_at(item, "author_association"), "OWNER");
}

static void ask_permission(Flow *flow, json_t *item)
{
    const char *login = author_of(item);
    if (is_known_writer(flow->github, item))
        json_object_set_new(flow->writers, login, json_true());
    if (!*login || github_is_anonymous(flow->github) || json_object_get(flow->writers, login))
        return;
    g_autofree char *escaped = g_uri_escape_string(login, NULL, FALSE);
    g_autofree char *url = g_strdup_printf("/collaborators/%s/permission", escaped);
    api_call(flow, &(Call){.url = url, .lenient = TRUE, .handler = on_permission, .data = item});
}

void roles_look_up(Flow *flow, json_t *item)
{
    flow_then(flow, ask_permission, item);
}

gboolean roles_can_write(const Flow *flow, const json_t *item)
{
    return json_is_true(json_object_get(flow->writers, author_of(item)));
}

/* NULL on Gitea, which has no associations. */
static const char *role_of(const Flow *flow, const json_t *item)
{
    static const char *const known[] = {"OWNER", "MEMBER", "COLLABORATOR", NULL};
    const char *association = text_at(item, "author_association");
    if (roles_can_write(flow, item))
        return "write";
    if (!*association)
        return NULL;
    return g_strv_contains(known, association) ? "member" : "none";
}

json_t *authored_event(const Flow *flow, const json_t *item)
{
    const json_t *user = json_object_get(item, "user");
    json_t *event = json_pack("{ss?sb}", "role", role_of(flow, item), "bot",
                              is_bot(flow->github, user) || is_marked(item));
    copy_text(event, "author", user, "login");
    copy_text(event, "url", item, "html_url");
    copy_text(event, "body", item, "body");
    copy_text(event, "created_at", item, "created_at");
    copy_text(event, "updated_at", item, "updated_at");
    return event;
}
