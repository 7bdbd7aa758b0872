#include "cli/submit_body.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/error.h"

enum { BLOCK_BYTES = 64 << 10 };

struct SubmitBody {
    char **next_path;
    const char *path;
    FILE *file;
    gint64 left; /* of the size that the file had: a job's own log may still be growing */
    struct archive *tar;
    gboolean closed;
    GByteArray *ready;
};

static gboolean cannot_read(const char *path, GError **error)
{
    return fail(error, ERROR_INPUT, "%s: %s", path, g_strerror(errno));
}

static la_ssize_t keep_bytes(G_GNUC_UNUSED struct archive *tar, void *context, const void *bytes,
                             size_t length)
{
    g_byte_array_append(((SubmitBody *)context)->ready, bytes, (guint)length);
    return (la_ssize_t)length;
}

SubmitBody *submit_body_new(char **paths, GError **error)
{
    for (char **path = paths; *path; path++) {
        errno = EISDIR;
        if (!g_str_equal(*path, "-") &&
            (g_file_test(*path, G_FILE_TEST_IS_DIR) || access(*path, R_OK) != 0)) {
            cannot_read(*path, error);
            return NULL;
        }
    }
    SubmitBody *body = g_new(SubmitBody, 1);
    *body = (SubmitBody){.next_path = paths,
                         .tar = archive_write_new(),
                         .closed = !*paths,
                         .ready = g_byte_array_new()};
    archive_write_set_format_gnutar(body->tar);
    archive_write_open(body->tar, body, NULL, keep_bytes, NULL);
    return body;
}

void submit_body_free(SubmitBody *body)
{
    g_clear_pointer(&body->file, fclose);
    /* Otherwise it would fill what is missing of an unfinished file with zeros. */
    if (!body->closed)
        archive_write_fail(body->tar);
    archive_write_free(body->tar);
    g_byte_array_unref(body->ready);
    g_free(body);
}

/* A tar file gives each size first, so what comes from a pipe goes through a temporary file. */
static gboolean spool(SubmitBody *body, GError **error)
{
    FILE *pipe = body->file;
    body->file = tmpfile();
    char block[BLOCK_BYTES];
    gboolean copied = body->file != NULL;
    while (copied && !feof(pipe)) {
        size_t length = fread(block, 1, sizeof block, pipe);
        copied = !ferror(pipe) && fwrite(block, 1, length, body->file) == length;
    }
    body->left = copied ? ftello(body->file) : 0;
    copied = (copied && fseek(body->file, 0, SEEK_SET) == 0) || cannot_read(body->path, error);
    fclose(pipe);
    return copied;
}

static gboolean open_next(SubmitBody *body, GError **error)
{
    body->path = *body->next_path++;
    g_clear_pointer(&body->file, fclose);
    body->file =
        g_str_equal(body->path, "-") ? fdopen(dup(STDIN_FILENO), "rb") : fopen(body->path, "rb");
    struct stat facts;
    if (!body->file || fstat(fileno(body->file), &facts) != 0)
        return cannot_read(body->path, error);
    body->left = facts.st_size;
    if (!S_ISREG(facts.st_mode) && !spool(body, error))
        return FALSE;
    struct archive_entry *entry = archive_entry_new();
    archive_entry_copy_pathname(entry, body->path);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, body->left);
    archive_write_header(body->tar, entry);
    archive_entry_free(entry);
    return TRUE;
}

static gboolean make_more(SubmitBody *body, GError **error)
{
    if (body->left > 0) {
        char block[BLOCK_BYTES];
        size_t length = fread(block, 1, (size_t)MIN(body->left, BLOCK_BYTES), body->file);
        if (!length)
            return ferror(body->file)
                       ? cannot_read(body->path, error)
                       : fail(error, ERROR_INPUT, "%s shrank while it was sent", body->path);
        body->left -= (gint64)length;
        archive_write_data(body->tar, block, length);
        return TRUE;
    }
    if (*body->next_path)
        return open_next(body, error);
    archive_write_close(body->tar);
    body->closed = TRUE;
    return TRUE;
}

gssize submit_body_read(SubmitBody *body, char *bytes, gsize room, GError **error)
{
    while (!body->ready->len && !body->closed)
        if (!make_more(body, error))
            return -1;
    guint length = (guint)MIN(room, body->ready->len);
    if (length)
        memcpy(bytes, body->ready->data, length);
    g_byte_array_remove_range(body->ready, 0, length);
    return length;
}
