#include "github/links.h"

#include "github/builds/linked_run.h"
#include "github/code/range.h"
#include "github/tracker/attachments.h"
#include "github/tracker/repository.h"

static const char *const attachment_storage[] = {
    "objects.githubusercontent.com",
    "github-production-repository-file-5c1aeb.s3.amazonaws.com",
    NULL,
};

static const char *const actions_storage[] = {
    "*.blob.core.windows.net",
    "*.actions.githubusercontent.com",
    NULL,
};

static gboolean allow_storage(const GitHub *github)
{
    const char *const *hosts = site_list(&github->site, "attachment_hosts");
    if (g_str_equal(github->web, "https://github.com")) {
        hosts = *hosts ? hosts : attachment_storage;
        site_allow_hosts(&github->site, "attachment_hosts", actions_storage);
    }
    return site_allow_hosts(&github->site, "attachment_hosts", hosts);
}

static void claim_in_each_repository(const GitHub *github, const char *path)
{
    for (guint i = 0; i < github->repositories->len; i++) {
        const Repository *repository = github->repositories->pdata[i];
        g_autofree char *prefix = g_strconcat(github->web, "/", repository->configured, path, NULL);
        github->site.host->claim(github->site.source, prefix, CM_CLAIM_EVIDENCE);
    }
}

gboolean links_start(GitHub *github)
{
    attachments_start(github);
    if (!github_is_anonymous(github) && !github->gitea)
        claim_in_each_repository(github, "/actions/runs/");
    if (!github_is_anonymous(github) && site_number(&github->site, "change_days"))
        claim_in_each_repository(github, "/compare/");
    return allow_storage(github);
}

/* A public report must not bring a private log to light, even to the bot's comment on it. */
static void read_run_if_visible(Flow *flow, json_t *link)
{
    if (!repository_is_private(flow) || flag_at(link, "private"))
        linked_run_read(flow, number_at(link, "run"), number_at(link, "job"),
                        text_at(link, "report"));
}

static gboolean fetch_run(Flow *flow, const char *path, const char *report)
{
    g_autofree char *project = NULL;
    gint64 job = 0;
    gint64 run = parse_run_path(path, &project, &job);
    if (!run)
        return FALSE;
    json_auto_t *link = json_pack("{sIsI}", "run", (json_int_t)run, "job", (json_int_t)job);
    set_text(link, "report", report);
    set_flag(link, "private",
             repository_select_report(flow, report) && repository_is_private(flow));
    if (repository_select(flow, project, 0)) {
        repository_refresh(flow);
        flow_then(flow, read_run_if_visible, link);
    }
    return TRUE;
}

static void read_range(Flow *flow, json_t *range)
{
    range_read(flow, text_at(range, "good"), text_at(range, "bad"));
}

static gboolean fetch_range(Flow *flow, const char *path)
{
    g_autoptr(GRegex) pattern = g_regex_new(
        "^([^/]+/[^/]+)/compare/([0-9a-f]+)\\.{2,3}([0-9a-f]+)\\b", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, path, 0, &match))
        return FALSE;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    json_auto_t *range = json_pack("{ssss}", "good", parts[2], "bad", parts[3]);
    if (repository_select(flow, parts[1], 0)) {
        repository_refresh(flow);
        flow_then(flow, read_range, range);
    }
    return TRUE;
}

void links_fetch(Flow *flow, const char *url, const char *report)
{
    g_autofree char *site = g_strconcat(flow->github->web, "/", NULL);
    const char *path = g_str_has_prefix(url, site) ? url + strlen(site) : "";
    if (!fetch_run(flow, path, report) && !fetch_range(flow, path))
        attachments_fetch(flow, url, report);
}
