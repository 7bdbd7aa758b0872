#include "github/source.h"

#include "github/api/auth.h"
#include "github/links.h"

#include <openssl/evp.h>

const CmOption github_options[] = {
    {"api", CM_OPTION_TEXT, "https://api.github.com"},
    {"repos", CM_OPTION_LIST, NULL},
    {"token", CM_OPTION_SECRET, NULL},
    {"app_id", CM_OPTION_TEXT, NULL},
    {"app_key", CM_OPTION_SECRET, NULL},
    {"login", CM_OPTION_TEXT, NULL},
    {"webhook_secret", CM_OPTION_SECRET, NULL},
    {"component_labels", CM_OPTION_LIST,
     "{\"comp:*\", \"component:*\", \"area-*\", \"area/*\", \"A-*\"}"},
    {"bots", CM_OPTION_LIST, "{\"*-bot\", \"*-robot\"}"},
    {"writers", CM_OPTION_LIST, NULL},
    {"milestone_pattern", CM_OPTION_TEXT, NULL},
    {"version_line", CM_OPTION_TEXT, NULL},
    {"change_days", CM_OPTION_NUMBER, "730"},
    {"workflows", CM_OPTION_LIST, NULL},
    {"run_days", CM_OPTION_NUMBER, "14"},
    {"artifacts", CM_OPTION_LIST,
     "{\"*junit*\", \"*test*result*\", \"*test*report*\", \"*surefire*\", \"*hs_err*\"}"},
    {"audit_seconds", CM_OPTION_NUMBER, "86400"},
    {"write_interval_ms", CM_OPTION_NUMBER, "1000"},
    {"attachment_hosts", CM_OPTION_LIST, NULL},
    {"max_attachment_mb", CM_OPTION_NUMBER, "25"},
    {0},
};

static void access_free(void *pointer)
{
    Access *access = pointer;
    g_free(access->authorization);
    g_free(access);
}

static void repository_free(void *pointer)
{
    Repository *repository = pointer;
    g_free(repository->configured);
    g_free(repository);
}

/* Enterprise Server and Gitea keep the API under the site, and GitHub on an `api.` host. */
static char *web_address(const char *api)
{
    if (g_str_has_suffix(api, "/api/v3") || g_str_has_suffix(api, "/api/v1"))
        return g_strndup(api, strlen(api) - strlen("/api/v3"));
    GString *web = g_string_new(api);
    g_string_replace(web, "://api.", "://", 1);
    return g_string_free(web, FALSE);
}

static gboolean read_addresses(GitHub *github)
{
    github->api = g_strdup(site_text(&github->site, "api"));
    while (github->api && g_str_has_suffix(github->api, "/"))
        github->api[strlen(github->api) - 1] = '\0';
    if (!github->api ||
        !github->site.host->allow(github->site.source, github->api, CM_ALLOW_CREDENTIALS)) {
        github_log(github, CM_LOG_ERROR, "api must be an address such as https://api.github.com");
        return FALSE;
    }
    github->gitea = g_str_has_suffix(github->api, "/api/v1");
    github->web = web_address(github->api);
    github->site.host->allow(github->site.source, github->web, CM_ALLOW_CREDENTIALS);
    g_autofree char *site = g_strconcat(github->web, "/", NULL);
    github->site.host->claim(github->site.source, site, CM_CLAIM_REPORTS);
    return TRUE;
}

static Access *access_for(GitHub *github, const char *repository)
{
    g_autofree char *owner =
        g_ascii_strdown(repository, github->app_key ? (gssize)strcspn(repository, "/") : 0);
    Access *access = g_hash_table_lookup(github->accesses, owner);
    if (access)
        return access;
    access = g_new0(Access, 1);
    const char *token = github->site.host->secret(github->site.source, "token");
    if (token)
        access->authorization = g_strconcat("Bearer ", token, NULL);
    g_hash_table_insert(github->accesses, g_steal_pointer(&owner), access);
    return access;
}

static gboolean read_repositories(GitHub *github)
{
    for (const char *const *name = site_list(&github->site, "repos"); *name; name++) {
        if (!is_repository_name(*name)) {
            github_log(github, CM_LOG_ERROR, "repos: \"%s\" is not of the form OWNER/REPO", *name);
            return FALSE;
        }
        Repository *repository = g_new0(Repository, 1);
        repository->configured = g_strdup(*name);
        repository->access = access_for(github, *name);
        g_ptr_array_add(github->repositories, repository);
        g_autofree char *prefix = g_strdup_printf("%s/%s/", github->web, *name);
        github->site.host->claim(github->site.source, prefix, CM_CLAIM_REPORTS);
    }
    if (!github->repositories->len)
        github_log(github, CM_LOG_ERROR, "repos must name a repository: repos = {\"OWNER/REPO\"}");
    return github->repositories->len > 0;
}

static gboolean read_milestone_pattern(GitHub *github)
{
    const char *pattern = site_text(&github->site, "milestone_pattern");
    g_autoptr(GError) error = NULL;
    github->milestone_pattern = pattern ? g_regex_new(pattern, 0, 0, &error) : NULL;
    if (error)
        github_log(github, CM_LOG_ERROR, "milestone_pattern: %s", error->message);
    return !error;
}

void *github_start(const CmHost *host, CmSource *source)
{
    GitHub *github = g_new0(GitHub, 1);
    site_init(&github->site, host, source);
    github->repositories = g_ptr_array_new_with_free_func(repository_free);
    github->accesses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, access_free);
    github->attachment_prefixes = g_ptr_array_new_with_free_func(g_free);
    github->webhook_secret = host->secret(source, "webhook_secret");
    github->login = g_strdup(site_text(&github->site, "login"));
    if (*site_list(&github->site, "workflows") && !host->secret(source, "token") &&
        !host->secret(source, "app_key"))
        github_log(github, CM_LOG_INFO,
                   "workflow runs are left out, since their logs need a token");
    if (read_addresses(github) && auth_start(github) && read_repositories(github) &&
        read_milestone_pattern(github) && links_start(github))
        return github;
    github_stop(github);
    return NULL;
}

void github_stop(void *self)
{
    GitHub *github = self;
    g_free(github->api);
    g_free(github->web);
    g_clear_pointer(&github->milestone_pattern, g_regex_unref);
    EVP_PKEY_free(github->app_key);
    g_ptr_array_unref(github->repositories);
    g_hash_table_unref(github->accesses);
    g_ptr_array_unref(github->attachment_prefixes);
    g_free(github->login);
    g_free(github->round.failure);
    site_clear(&github->site);
    g_free(github);
}
