/* A sample plugin: each file in a folder is the log of a failed build.
 *
 *     spool "nightly" {
 *       folder = "/var/spool/crashes"
 *       project = "acme/vm"
 *     }
 *
 * Names must sort in the order of arrival, as they do if they start with the time. Write a log
 * under a name that starts with a dot, and rename it when it is whole.
 */
#include <crashmatch/plugin.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <jansson.h>

typedef struct {
    const CmHost *host;
    CmSource *source;
    const char *folder;
    const char *project;
} Spool;

/* One poll, which takes the first log after the cursor. */
typedef struct {
    const Spool *spool;
    CmTask *task;
    char *cursor;
    char *name;
    char *text;
    gsize length;
    GDateTime *written;
    GError *error;
} Poll;

static void poll_free(void *context)
{
    Poll *poll = context;
    g_free(poll->cursor);
    g_free(poll->name);
    g_free(poll->text);
    g_clear_pointer(&poll->written, g_date_time_unref);
    g_clear_error(&poll->error);
    g_free(poll);
}

/* Off the loop. */
static void read_next_log(void *context)
{
    Poll *poll = context;
    g_autoptr(GDir) folder = g_dir_open(poll->spool->folder, 0, &poll->error);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(poll->spool->folder, name, NULL);
        GStatBuf status;
        if (*name == '.' || g_strcmp0(name, poll->cursor) <= 0 ||
            (poll->name && strcmp(name, poll->name) > 0) || !g_utf8_validate(name, -1, NULL) ||
            g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        g_free(poll->name);
        poll->name = g_strdup(name);
        g_clear_pointer(&poll->written, g_date_time_unref);
        poll->written = g_date_time_new_from_unix_utc(status.st_mtime);
    }
    if (poll->name) {
        g_autofree char *path = g_build_filename(poll->spool->folder, poll->name, NULL);
        g_file_get_contents(path, &poll->text, &poll->length, &poll->error);
    }
}

/* The report, its log and the cursor are stored together, or not at all. */
static void submit_log(void *context, const char *evidence, const char *problem)
{
    Poll *poll = context;
    const Spool *spool = poll->spool;
    if (problem)
        spool->host->log(spool->source, CM_LOG_WARNING, "%s", problem);
    g_autofree char *id = g_strconcat(spool->host->name(spool->source), "/", poll->name, NULL);
    g_autofree char *time = g_date_time_format_iso8601(poll->written);
    json_t *report = json_pack("{ss ss ss ss ss ss}", "event", "report", "kind", "build", "id", id,
                               "project", spool->project, "title", poll->name, "created_at", time);
    json_t *log = json_pack("{ss ss ss ss}", "event", "attachment", "report", id, "id", "log",
                            "created_at", time);
    json_object_update_new(log, json_loads(evidence, JSON_ALLOW_NUL, NULL));
    json_t *cursor = json_pack("{ss ss ss}", "event", "cursor", "key", "last", "value", poll->name);
    json_auto_t *events = json_pack("[ooo]", report, log, cursor);
    g_autofree char *text = json_dumps(events, JSON_COMPACT);
    spool->host->submit(poll->task, text);
    spool->host->finish(poll->task, CM_MORE, NULL, 0);
}

static void extract_log(void *context)
{
    Poll *poll = context;
    const CmHost *host = poll->spool->host;
    if (poll->error) {
        host->finish(poll->task, CM_RETRY, poll->error->message, 0);
    } else if (!poll->name) {
        host->finish(poll->task, CM_DONE, NULL, 0);
    } else {
        CmExtraction *extraction = host->extract_open(poll->task, poll->name);
        host->extract_feed(extraction, poll->text, poll->length);
        host->extract_finish(extraction, submit_log, poll);
    }
}

static void spool_poll(void *self, CmTask *task)
{
    const Spool *spool = self;
    Poll *poll = g_new(Poll, 1);
    *poll = (Poll){.spool = spool,
                   .task = task,
                   .cursor = g_strdup(spool->host->cursor(spool->source, "last"))};
    spool->host->own(task, poll, poll_free);
    spool->host->work(task, read_next_log, extract_log, poll);
}

static void *spool_start(const CmHost *host, CmSource *source)
{
    Spool spool = {host, source, host->option_text(source, "folder"),
                   host->option_text(source, "project")};
    if (!spool.folder || !spool.project) {
        host->log(source, CM_LOG_ERROR, "folder and project are required");
        return NULL;
    }
    return g_memdup2(&spool, sizeof spool);
}

/* The host adds `project` to every section. */
static const CmOption options[] = {{"folder", CM_OPTION_LOCATION, NULL}, {0}};

const CmPlugin crashmatch_plugin = {
    .abi_major = CM_ABI_MAJOR,
    .abi_minor = CM_ABI_MINOR,
    .name = "spool",
    .options = options,
    .start = spool_start,
    .stop = g_free,
    .poll = spool_poll,
};
