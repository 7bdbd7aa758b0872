#include "github/tracker/attachments.h"

#include "github/api/download.h"
#include "github/tracker/repository.h"

static const char *const log_names[] = {
    "hs_err*", "javacore*", "*.log",   "*.txt", "*.out", "*.err", "*.jtr", "*.tap",
    "*.xml",   "*.trace",   "*.crash", "*.gz",  "*.tgz", "*.zip", "*.tar", NULL,
};

static const char *const dump_names[] = {
    "core.*", "heapdump*", "*.dmp*", "*.hprof*", "*.phd*", NULL,
};

static void claim(GitHub *github, char *prefix)
{
    g_ptr_array_add(github->attachment_prefixes, prefix);
    github->site.host->claim(github->site.source, prefix, CM_CLAIM_EVIDENCE);
}

void attachments_start(GitHub *github)
{
    if (!site_number(&github->site, "max_attachment_mb"))
        return;
    claim(github, g_strconcat(github->web,
                              github->gitea ? "/attachments/" : "/user-attachments/files/", NULL));
    for (guint i = 0; i < github->repositories->len; i++) {
        const Repository *repository = github->repositories->pdata[i];
        claim(github, g_strconcat(github->web, "/", repository->configured,
                                  github->gitea ? "/attachments/" : "/files/", NULL));
    }
}

static gboolean matches_any(const char *const *globs, const char *name)
{
    for (; *globs; globs++)
        if (g_pattern_match_simple(*globs, name))
            return TRUE;
    return FALSE;
}

static gboolean may_hold_a_crash(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return matches_any(log_names, lower) && !matches_any(dump_names, lower);
}

/* Returns the file's name, or NULL if the address is not plainly an attachment's. */
static char *attachment_name(const GitHub *github, const char *url)
{
    for (guint i = 0; i < github->attachment_prefixes->len; i++) {
        const char *prefix = github->attachment_prefixes->pdata[i];
        if (!g_str_has_prefix(url, prefix))
            continue;
        const char *rest = url + strlen(prefix);
        g_autofree char *path = g_uri_unescape_segment(rest, rest + strcspn(rest, "?#"), "/\\");
        if (!path || !*path || g_str_has_prefix(path, "..") || strstr(path, "/.."))
            return NULL;
        g_autofree char *name = g_path_get_basename(path);
        return g_utf8_make_valid(name, -1);
    }
    return NULL;
}

/* Gitea's addresses hold no name, so it is known only from the answer. */
static char *served_name(const char *disposition)
{
    const char *start = disposition ? strstr(disposition, "filename=") : NULL;
    if (!start)
        return NULL;
    start += strlen("filename=");
    start += *start == '"';
    return g_utf8_make_valid(start, (gssize)strcspn(start, "\";"));
}

static void on_file(Flow *flow, const Answer *answer, json_t *file)
{
    g_autofree char *name = flow->github->gitea ? served_name(answer->disposition) : NULL;
    if (answer->outcome == CM_REFUSED && !answer->status) {
        download_warn_of_limits(flow, answer);
    } else if (answer->problem) {
        answer_fail(flow, answer);
        if (answer->outcome == CM_REFUSED)
            flow->core.outcome = CM_GONE;
    } else if (!name || may_hold_a_crash(name)) {
        json_object_update(answer->json, file);
        if (name)
            set_text(answer->json, "name", name);
        flow_emit(flow, "attachment", json_incref(answer->json));
    }
}

static void download_file(Flow *flow, json_t *file)
{
    gboolean private = flag_at(file, "private") && repository_is_private(flow);
    set_flag(file, "private", private);
    download(flow, &(Download){.url = text_at(file, "url"),
                               .with_token = private,
                               .limited = TRUE,
                               .handler = on_file,
                               .data = file});
}

/* Only a private issue's link is followed with the token. Otherwise anyone could link a private
 * file from a public issue, and read its stack in the bot's comment. */
void attachments_fetch(Flow *flow, const char *url, const char *report)
{
    g_autofree char *name = attachment_name(flow->github, url);
    if (!name || !(flow->github->gitea || may_hold_a_crash(name)))
        return;
    gboolean private = repository_select_report(flow, report) && repository_is_private(flow);
    json_auto_t *file = json_pack("{sssb}", "name", name, "private", private);
    set_text(file, "report", report);
    set_text(file, "id", url);
    set_text(file, "url", url);
    if (private)
        repository_refresh(flow); /* it may be public by now, and an App's token may be old */
    flow_then(flow, download_file, file);
}
