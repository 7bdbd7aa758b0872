/* Reads a mailbox file, or a folder of them. Each file's cursor holds the `version` (size and time)
 * that was read to its end, and the `offset` and `hash` to resume from. */
#include "intake.h"
#include "pipermail.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#define SOURCE_CURSOR "source"

enum { SLICE_BYTES = 16 << 20, MAX_FOLDER_DEPTH = 8 };

typedef struct {
    char *path;
    char *version;
    gint64 month;
    int error; /* why it cannot be read, or 0 */
} File;

typedef struct {
    Intake intake;
    List *list;
    GArray *files;
    guint next;
    MboxMark mark;
    Mbox *mbox;
} Poll;

static void read_next(Poll *poll);

static void file_clear(void *pointer)
{
    g_free(((File *)pointer)->path);
    g_free(((File *)pointer)->version);
}

static void poll_free(void *pointer)
{
    Poll *poll = pointer;
    intake_clear(&poll->intake);
    g_array_unref(poll->files);
    mbox_free(poll->mbox);
    g_free(poll);
}

static void add_path(GArray *files, const char *path, int depth)
{
    struct stat facts = {0};
    int error = stat(path, &facts) == 0 ? 0 : errno;
    g_autoptr(GDir) folder = S_ISDIR(facts.st_mode) ? g_dir_open(path, 0, NULL) : NULL;
    if (S_ISDIR(facts.st_mode) && !folder)
        error = EACCES;
    for (const char *name;
         folder && depth < MAX_FOLDER_DEPTH && (name = g_dir_read_name(folder));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        if (*name != '.')
            add_path(files, child, depth + 1);
    }
    if (!error && !S_ISREG(facts.st_mode))
        return;
    File file = {g_strdup(path),
                 g_strdup_printf("%jd %jd.%ld", (intmax_t)facts.st_size,
                                 (intmax_t)facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec),
                 pipermail_month_in(path), error};
    g_array_append_val(files, file);
}

/* Months in their order, so that a message comes before its replies. */
static int compare_files(const void *first, const void *second)
{
    const File *one = first;
    const File *other = second;
    if (one->month != other->month)
        return one->month < other->month ? -1 : 1;
    return strcmp(one->path, other->path);
}

static void list_files(void *context)
{
    Poll *poll = context;
    add_path(poll->files, poll->list->path, 0);
    g_array_sort(poll->files, compare_files);
}

static File *current(const Poll *poll)
{
    return &g_array_index(poll->files, File, poll->next);
}

static char *cursor_key(const File *file)
{
    g_autofree char *escaped = g_uri_escape_string(file->path, "/", FALSE);
    return g_strconcat("file/", escaped, NULL);
}

static void file_read(void *context)
{
    Poll *poll = context;
    Intake *intake = &poll->intake;
    MboxMark mark = mbox_mark(intake->mbox);
    json_auto_t *cursor =
        json_pack("{sI sI ss?}", "offset", (json_int_t)mark.offset, "hash", (json_int_t)mark.hash,
                  "version", intake->ended ? current(poll)->version : NULL);
    g_autofree char *key = cursor_key(current(poll));
    events_add_cursor(intake->events, key, cursor);
    if (intake->ended && mbox_damage(intake->mbox))
        site_warn_once(&poll->list->site, current(poll)->path, mbox_damage(intake->mbox));
    if (intake->budget <= 0) {
        intake_finish(intake, CM_MORE);
        return;
    }
    poll->next++;
    read_next(poll);
}

static void open_file(void *context)
{
    Poll *poll = context;
    int descriptor = open(current(poll)->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        current(poll)->error = errno;
    else
        poll->mbox = mbox_new(descriptor, poll->mark);
}

static void file_opened(void *context)
{
    Poll *poll = context;
    if (!poll->mbox) {
        read_next(poll);
        return;
    }
    /* Resuming a gzipped file means unpacking all that came before, so its slices grow. */
    if (g_str_has_suffix(current(poll)->path, ".gz"))
        poll->intake.budget += poll->mark.offset / 4;
    intake_read(&poll->intake, g_steal_pointer(&poll->mbox), current(poll)->path, file_read, poll);
}

static void end_pass(Poll *poll)
{
    const Site *site = &poll->list->site;
    json_auto_t *source = cursor_load(site, SOURCE_CURSOR);
    if (!json_object_get(source, "loaded")) {
        json_object_set_new(source, "loaded", json_true());
        events_add_backfill(poll->intake.events, site_project(site));
        events_add_cursor(poll->intake.events, SOURCE_CURSOR, source);
    }
    intake_finish(&poll->intake, CM_DONE);
}

static void read_next(Poll *poll)
{
    Site *site = &poll->list->site;
    for (; poll->next < poll->files->len; poll->next++) {
        const File *file = current(poll);
        g_autofree char *key = cursor_key(file);
        json_auto_t *cursor = cursor_load(site, key);
        if (file->error) {
            site_warn_once(site, file->path, g_strerror(file->error));
        } else if (g_strcmp0(find_text(cursor, "version"), file->version) != 0) {
            poll->mark = (MboxMark){number_at(cursor, "offset"), (guint)number_at(cursor, "hash")};
            site->host->work(poll->intake.client.task, open_file, file_opened, poll);
            return;
        }
    }
    end_pass(poll);
}

/* Ends the task if the archive itself is missing. */
static gboolean archive_exists(Poll *poll)
{
    const File *only = poll->files->len == 1 ? current(poll) : NULL;
    if (!only || !only->error || !g_str_equal(only->path, poll->list->path))
        return TRUE;
    g_autofree char *problem = g_strdup_printf("%s: %s", only->path, g_strerror(only->error));
    client_finish(&poll->intake.client, CM_REFUSED, problem);
    return FALSE;
}

static void listed_for_poll(void *context)
{
    if (archive_exists(context))
        read_next(context);
}

static void listed_for_check(void *context)
{
    Poll *poll = context;
    if (!archive_exists(poll))
        return;
    g_autofree char *finding = g_strdup_printf("%u %s to read", poll->files->len,
                                               poll->files->len == 1 ? "file" : "files");
    client_finish(&poll->intake.client, CM_DONE, finding);
}

static void start_listing(List *list, CmTask *task, CmCallback listed)
{
    Poll *poll = g_new0(Poll, 1);
    poll->list = list;
    poll->files = g_array_new(FALSE, FALSE, sizeof(File));
    g_array_set_clear_func(poll->files, file_clear);
    intake_init(&poll->intake, list, task, TRUE);
    poll->intake.budget = SLICE_BYTES;
    list->site.host->own(task, poll, poll_free);
    list->site.host->work(task, list_files, listed, poll);
}

void files_poll(List *list, CmTask *task)
{
    start_listing(list, task, listed_for_poll);
}

void files_check(List *list, CmTask *task)
{
    start_listing(list, task, listed_for_check);
}
