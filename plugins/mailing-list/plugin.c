#include "hyperkitty.h"
#include "list.h"

#include <string.h>

static const CmOption options[] = {
    {"archive", CM_OPTION_LOCATION, NULL},
    {"history_days", CM_OPTION_NUMBER, "365"},
    {0},
};

static void stop(void *self)
{
    List *list = self;
    g_queue_clear_full(&list->periods, g_free);
    site_clear(&list->site);
    g_free(list);
}

static gboolean read_archive(List *list)
{
    Site *site = &list->site;
    const char *archive = site_text(site, "archive");
    if (!archive || !*archive) {
        site_log(site, CM_LOG_ERROR,
                 "archive must be a list's address, or the path of a file or folder");
        return FALSE;
    }
    if (!strstr(archive, "://")) {
        list->kind = ARCHIVE_FILES;
        list->path = archive;
        return TRUE;
    }
    if (!site_set_url(site, "archive"))
        return FALSE;
    list->kind = is_hyperkitty_list(site->url) ? ARCHIVE_HYPERKITTY : ARCHIVE_PIPERMAIL;
    site_claim(site, "", CM_CLAIM_REPORTS);
    return TRUE;
}

static void *start(const CmHost *host, CmSource *source)
{
    List *list = g_new0(List, 1);
    site_init(&list->site, host, source);
    if (!read_archive(list) || !site_check_count(&list->site, "history_days")) {
        stop(list);
        return NULL;
    }
    mail_prepare();
    return list;
}

static void check(void *self, CmTask *task)
{
    List *list = self;
    if (list->kind == ARCHIVE_FILES)
        files_check(list, task);
    else
        archive_check(list, task);
}

static void poll(void *self, CmTask *task)
{
    List *list = self;
    if (list->kind == ARCHIVE_FILES)
        files_poll(list, task);
    else
        archive_poll(list, task);
}

const CmPlugin crashmatch_plugin = {
    .abi_major = CM_ABI_MAJOR,
    .abi_minor = CM_ABI_MINOR,
    .name = "mailing-list",
    .options = options,
    .option_size = sizeof(CmOption),
    .markup = CM_MARKUP_PLAIN,
    .start = start,
    .stop = stop,
    .check = check,
    .poll = poll,
    .fetch = list_fetch,
};
