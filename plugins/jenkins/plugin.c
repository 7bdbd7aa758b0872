#include "entries.h"

static const CmOption options[] = {
    {"url", CM_OPTION_TEXT, NULL},
    {"jobs", CM_OPTION_LIST, "{\"*\"}"},
    {"user", CM_OPTION_TEXT, NULL},
    {"token", CM_OPTION_SECRET, NULL},
    {"webhook_secret", CM_OPTION_SECRET, NULL},
    {"history_builds", CM_OPTION_NUMBER, "100"},
    {"artifacts", CM_OPTION_LIST, CRASH_FILE_PATTERNS},
    {"attachment_hosts", CM_OPTION_LIST, "{}"},
    {0},
};

static void stop(void *self)
{
    Jenkins *jenkins = self;
    g_clear_pointer(&jenkins->sweep, sweep_free);
    site_clear(&jenkins->site);
    g_free(jenkins);
}

static gboolean read_options(Site *site)
{
    if (site->host->secret(site->source, "token") && !site_text(site, "user")) {
        site_log(site, CM_LOG_ERROR, "a token needs user, the login that owns it");
        return FALSE;
    }
    return site_set_url(site, "url") && site_set_access(site) &&
           site_check_count(site, "history_builds");
}

static void *start(const CmHost *host, CmSource *source)
{
    static const char *const build_paths[] = {"job/", "view/", "blue/organizations/jenkins/"};
    Jenkins *jenkins = g_new0(Jenkins, 1);
    site_init(&jenkins->site, host, source);
    if (!read_options(&jenkins->site)) {
        stop(jenkins);
        return NULL;
    }
    jenkins->patterns = host->option_list(source, "jobs");
    jenkins->webhook_secret = host->secret(source, "webhook_secret");
    for (size_t i = 0; i < G_N_ELEMENTS(build_paths); i++) {
        site_claim(&jenkins->site, build_paths[i], CM_CLAIM_REPORTS);
        site_claim(&jenkins->site, build_paths[i], CM_CLAIM_EVIDENCE);
    }
    return jenkins;
}

const CmPlugin crashmatch_plugin = {
    .abi_major = CM_ABI_MAJOR,
    .abi_minor = CM_ABI_MINOR,
    .name = "jenkins",
    .options = options,
    .markup = CM_MARKUP_PLAIN,
    .start = start,
    .stop = stop,
    .check = jenkins_check,
    .poll = jenkins_poll,
    .fetch = jenkins_fetch,
    .publish = jenkins_publish,
    .verify = jenkins_verify,
    .receive = jenkins_receive,
    .option_size = sizeof(CmOption),
    .actions = CM_COMMENT_ACTIONS,
};
