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
    gboolean checking;
    MboxMark mark;
    Mbox *mbox;
} Poll;

static void read_next(void *pointer);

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

static json_t *cursor_of(const Poll *poll, const File *file)
{
    g_autofree char *escaped = g_uri_escape_string(file->path, "/", FALSE);
    g_autofree char *key = g_strconcat("file/", escaped, NULL);
    return flow_cursor(poll->intake.flow, key);
}

static void file_read(void *context)
{
    Poll *poll = context;
    Intake *intake = &poll->intake;
    MboxMark mark = mbox_mark(intake->mbox);
    json_t *cursor = cursor_of(poll, current(poll));
    set_number(cursor, "offset", mark.offset);
    set_number(cursor, "hash", mark.hash);
    set_text(cursor, "version", intake->ended ? current(poll)->version : NULL);
    if (intake->ended && mbox_damage(intake->mbox))
        site_warn_once(&poll->list->site, current(poll)->path, mbox_damage(intake->mbox));
    if (intake->budget <= 0) {
        flow_set_result(intake->flow, CM_MORE, NULL);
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
    intake_then_read(&poll->intake, g_steal_pointer(&poll->mbox), current(poll)->path);
    flow_then_with(poll->intake.flow, file_read, poll, NULL);
}

static void end_pass(Poll *poll)
{
    json_t *source = flow_cursor(poll->intake.flow, SOURCE_CURSOR);
    if (!flag_at(source, "loaded"))
        flow_emit_backfill(poll->intake.flow, site_project(&poll->list->site));
    set_flag(source, "loaded", TRUE);
}

static void read_next(void *pointer)
{
    Poll *poll = pointer;
    for (; poll->next < poll->files->len; poll->next++) {
        const File *file = current(poll);
        const json_t *cursor = cursor_of(poll, file);
        if (file->error) {
            site_warn_once(&poll->list->site, file->path, g_strerror(file->error));
        } else if (!g_str_equal(text_at(cursor, "version"), file->version)) {
            poll->mark = (MboxMark){number_at(cursor, "offset"), (guint)number_at(cursor, "hash")};
            flow_work(poll->intake.flow, open_file, file_opened, poll);
            return;
        }
    }
    end_pass(poll);
}

static void files_listed(void *context)
{
    Poll *poll = context;
    guint count = poll->files->len;
    const File *only = count == 1 ? current(poll) : NULL;
    if (only && only->error && g_str_equal(only->path, poll->list->path)) {
        flow_fail(poll->intake.flow, CM_REFUSED, "%s: %s; check archive", only->path,
                  g_strerror(only->error));
    } else if (poll->checking) {
        g_autofree char *finding =
            g_strdup_printf("%u %s to read", count, count == 1 ? "file" : "files");
        flow_set_result(poll->intake.flow, CM_DONE, finding);
    } else {
        read_next(poll);
    }
}

static void begin_listing(void *pointer)
{
    Poll *poll = pointer;
    flow_work(poll->intake.flow, list_files, files_listed, poll);
}

static void run(List *list, CmTask *task, gboolean checking)
{
    Poll *poll = g_new(Poll, 1);
    *poll = (Poll){
        .list = list, .files = g_array_new(FALSE, FALSE, sizeof(File)), .checking = checking};
    g_array_set_clear_func(poll->files, file_clear);
    intake_init(&poll->intake, list, task, TRUE);
    poll->intake.budget = SLICE_BYTES;
    flow_then_with(poll->intake.flow, begin_listing, poll, NULL);
    flow_then_release(poll->intake.flow, poll, poll_free);
    flow_run(poll->intake.flow);
}

void files_poll(List *list, CmTask *task)
{
    run(list, task, FALSE);
}

void files_check(List *list, CmTask *task)
{
    run(list, task, TRUE);
}
