#include "entries.h"

static const CmOption options[] = {
    {"url", CM_OPTION_TEXT, NULL},
    {"api_url", CM_OPTION_TEXT, NULL},
    {"jql", CM_OPTION_TEXT, NULL},
    {"user", CM_OPTION_TEXT, NULL},
    {"token", CM_OPTION_SECRET, NULL},
    {"history_days", CM_OPTION_NUMBER, "1825"},
    {"audit_seconds", CM_OPTION_NUMBER, "86400"},
    {"subcomponent_field", CM_OPTION_TEXT, NULL},
    {"attachments", CM_OPTION_LIST, CRASH_FILE_PATTERNS},
    {"attachment_hosts", CM_OPTION_LIST, "{}"},
    {"bots", CM_OPTION_LIST, "{\"roboduke\", \"dukebot\", \"hgupdate\"}"},
    {0},
};

static void stop(void *self)
{
    Jira *jira = self;
    site_clear(&jira->site);
    g_free(jira->api);
    g_free(jira->jql);
    g_free(jira);
}

/* A query copied from the search page usually ends with an order, and the plugin needs its own. */
static gboolean read_query(Jira *jira)
{
    const Site *site = &jira->site;
    const char *jql = site_text(site, "jql");
    g_autoptr(GRegex) order =
        g_regex_new("([\"'])(?:\\\\.|(?!\\1).)*\\1(*SKIP)(*FAIL)|\\border\\s+by\\b.*",
                    G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    jira->jql = g_regex_replace_literal(order, jql ? jql : "", -1, 0, "", 0, NULL);
    if (*g_strstrip(jira->jql))
        return TRUE;
    site_log(site, CM_LOG_ERROR, "jql must say which issues to read, as in \"project = JDK\"");
    return FALSE;
}

/* Cloud's scoped tokens work only at Atlassian's gateway, which has no pages for people. */
static gboolean read_api_url(Jira *jira)
{
    Site *site = &jira->site;
    if (g_str_has_prefix(site->url, "https://api.atlassian.com/"))
        site_log(site, CM_LOG_WARNING,
                 "links to issues will not work: url should be the site, and api_url the gateway");
    jira->api = site_text(site, "api_url") ? site_read_url(site, "api_url") : g_strdup(site->url);
    return jira->api != NULL;
}

static void *start(const CmHost *host, CmSource *source)
{
    Jira *jira = g_new0(Jira, 1);
    Site *site = &jira->site;
    site_init(site, host, source);
    if (!site_set_url(site, "url") || !read_api_url(jira) || !site_set_access(site) ||
        !read_query(jira) || !site_check_count(site, "history_days")) {
        stop(jira);
        return NULL;
    }
    site_claim(site, "browse/", CM_CLAIM_REPORTS);
    return jira;
}

const CmPlugin crashmatch_plugin = {
    .abi_major = CM_ABI_MAJOR,
    .abi_minor = CM_ABI_MINOR,
    .name = "jira",
    .options = options,
    .option_size = sizeof(CmOption),
    .markup = CM_MARKUP_PLAIN,
    .start = start,
    .stop = stop,
    .check = jira_check,
    .poll = jira_poll,
    .fetch = jira_fetch,
};
