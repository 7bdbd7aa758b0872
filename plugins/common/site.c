#include "common/site.h"

#include <string.h>

enum { MAX_COUNT = 1000000, MAX_WARNED = 10000 };

void site_init(Site *site, const CmHost *host, CmSource *source)
{
    *site = (Site){.host = host, .source = source};
    site->warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void site_clear(Site *site)
{
    g_free(site->url);
    g_free(site->authorization);
    g_hash_table_unref(site->warned);
}

char *site_read_url(const Site *site, const char *option)
{
    const char *url = site_text(site, option);
    g_autoptr(GUri) parts = url ? g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL) : NULL;
    if (!parts || g_uri_get_userinfo(parts) || g_uri_get_query(parts) ||
        g_uri_get_fragment(parts) || !site->host->allow(site->source, url, CM_ALLOW_CREDENTIALS)) {
        site_log(site, CM_LOG_ERROR,
                 "%s must be an http or https address, with no password or query", option);
        return NULL;
    }
    return g_strconcat(url, g_str_has_suffix(url, "/") ? "" : "/", NULL);
}

gboolean site_set_url(Site *site, const char *option)
{
    site->url = site_read_url(site, option);
    return site->url != NULL;
}

gboolean site_set_access(Site *site)
{
    const CmHost *host = site->host;
    const char *user = host->option_text(site->source, "user");
    const char *token = host->secret(site->source, "token");
    if (user && !token) {
        host->log(site->source, CM_LOG_ERROR, "user needs token_env or token_file");
        return FALSE;
    }
    if (user) {
        g_autofree char *pair = g_strconcat(user, ":", token, NULL);
        g_autofree char *encoded = g_base64_encode((const guchar *)pair, strlen(pair));
        site->authorization = g_strconcat("Basic ", encoded, NULL);
    } else if (token) {
        site->authorization = g_strconcat("Bearer ", token, NULL);
    }
    return site_allow_hosts(site, "attachment_hosts", site_list(site, "attachment_hosts"));
}

gboolean site_allow_hosts(const Site *site, const char *option, const char *const *hosts)
{
    for (; *hosts; hosts++) {
        g_autofree char *url = g_strconcat(strstr(*hosts, "://") ? "" : "https://", *hosts, NULL);
        if (!site->host->allow(site->source, url, CM_ALLOW_ANONYMOUS)) {
            site_log(site, CM_LOG_ERROR, "%s: \"%s\" is not a host", option, *hosts);
            return FALSE;
        }
    }
    return TRUE;
}

gboolean site_check_count(const Site *site, const char *option)
{
    int64_t count = site_number(site, option);
    if (count >= 0 && count <= MAX_COUNT)
        return TRUE;
    site_log(site, CM_LOG_ERROR, "%s must be from 0 to %d", option, MAX_COUNT);
    return FALSE;
}

void site_claim(const Site *site, const char *path, CmClaim claim)
{
    g_autofree char *prefix = g_strconcat(site->url, path, NULL);
    site->host->claim(site->source, prefix, claim);
}

const char *site_text(const Site *site, const char *option)
{
    return site->host->option_text(site->source, option);
}

const char *const *site_list(const Site *site, const char *option)
{
    return site->host->option_list(site->source, option);
}

gint64 site_number(const Site *site, const char *option)
{
    return site->host->option_number(site->source, option);
}

gboolean site_flag(const Site *site, const char *option)
{
    return site->host->option_flag(site->source, option);
}

const char *site_project(const Site *site)
{
    const char *project = site_text(site, "project");
    return project ? project : site->host->name(site->source);
}

gboolean site_list_matches(const Site *site, const char *option, const char *name)
{
    for (const char *const *pattern = site_list(site, option); *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, name))
            return TRUE;
    return FALSE;
}

void site_warn_once(Site *site, const char *address, const char *problem)
{
    if (g_hash_table_size(site->warned) >= MAX_WARNED)
        g_hash_table_remove_all(site->warned);
    if (g_hash_table_add(site->warned, g_strdup(address)))
        site_log(site, CM_LOG_WARNING, "%s: %s", address, problem);
}

void site_recovered(Site *site, const char *address)
{
    g_hash_table_remove(site->warned, address);
}
