#include "store/history_file.h"

#include <string.h>
#include <sys/stat.h>

#include "model/error.h"
#include "model/text.h"
#include "store/gzip.h"

enum { BLOCK_BYTES = 1 << 17, MAX_PART_MIB = 64, MAX_LINE_MIB = 2047 };

/* How an export begins each comment and attachment. It cannot stand inside a JSON string. */
#define PART_START "{\"id\""

struct HistoryFile {
    char *path;
    gzFile stream;
    gint64 size;
    guint line;
    gsize start;
    gsize end;
    char block[BLOCK_BYTES];
};

HistoryFile *history_file_open(const char *path, GError **error)
{
    gzFile stream = gzip_open(path, error);
    if (!stream)
        return NULL;
    gzbuffer(stream, BLOCK_BYTES);
    HistoryFile *file = g_new0(HistoryFile, 1);
    struct stat status;
    file->path = g_strdup(path);
    file->stream = stream;
    file->size = stat(path, &status) == 0 ? status.st_size : 0;
    return file;
}

void history_file_close(HistoryFile *file)
{
    gzclose(file->stream);
    g_free(file->path);
    g_free(file);
}

static gboolean fill(HistoryFile *file, GError **error)
{
    const char *problem = NULL;
    gsize length = gzip_read(file->stream, file->block, BLOCK_BYTES, &problem);
    if (problem)
        return fail(error, ERROR_INPUT, "%s:%u: %s", file->path, file->line, problem);
    file->start = 0;
    file->end = length;
    return TRUE;
}

/* A report may have any number of comments, so the lower limit is on each. `part` is where the last
 * that has been found begins. */
static gboolean check_length(const HistoryFile *file, const GString *line, gsize *part,
                             GError **error)
{
    if (line->len > (gsize)MAX_LINE_MIB << 20)
        return fail(error, ERROR_INPUT, "%s:%u: the line is over the limit of %d MiB", file->path,
                    file->line, MAX_LINE_MIB);
    while (line->len - *part > (gsize)MAX_PART_MIB << 20) {
        const char *next = strstr(line->str + *part + 1, PART_START);
        if (!next)
            return fail(error, ERROR_INPUT,
                        "%s:%u: a report's own text, or one comment, is over the limit of %d MiB",
                        file->path, file->line, MAX_PART_MIB);
        *part = next - line->str;
    }
    return TRUE;
}

static gboolean read_line(HistoryFile *file, GString *line, GError **error)
{
    file->line++;
    for (gsize part = 0;;) {
        if (file->start == file->end && !fill(file, error))
            return FALSE;
        if (file->end == 0)
            return line->len > 0;
        const char *from = file->block + file->start;
        const char *newline = memchr(from, '\n', file->end - file->start);
        gsize length = newline ? (gsize)(newline - from) + 1 : file->end - file->start;
        g_string_append_len(line, from, (gssize)length);
        file->start += length;
        if (!check_length(file, line, &part, error))
            return FALSE;
        if (newline)
            return TRUE;
    }
}

GString *history_file_next_line(HistoryFile *file, guint *number, GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (; read_line(file, line, error); g_string_truncate(line, 0)) {
        g_string_erase(line, 0, text_after_byte_order_mark(line->str) - line->str);
        *number = file->line;
        if (strspn(line->str, " \t\r\n") < line->len)
            return g_steal_pointer(&line);
    }
    return NULL;
}

void history_file_name_line(const HistoryFile *file, guint number, GError **error)
{
    g_prefix_error(error, "%s:%u: ", file->path, number);
}

Report *history_file_parse(const HistoryFile *file, const GString *line, guint number,
                           GError **error)
{
    const char *start = line->str + strspn(line->str, " \t");
    Report *report = NULL;
    if (number == 1 && strlen(line->str) < line->len)
        fail(error, ERROR_INPUT, NOT_UTF8);
    else if (*start != '{' || !start[strspn(start, "{ \r\n")])
        fail(error, ERROR_INPUT, "each line must be one whole JSON object");
    else if (strstr(start, "}\r{"))
        fail(error, ERROR_INPUT, "lines end with CR alone; convert them to LF");
    else
        report = report_from_line(line->str, line->len, error);
    if (!report)
        history_file_name_line(file, number, error);
    return report;
}

Report *history_file_next(HistoryFile *file, GError **error)
{
    guint number = 0;
    g_autoptr(GString) line = history_file_next_line(file, &number, error);
    return line ? history_file_parse(file, line, number, error) : NULL;
}

double history_file_progress(const HistoryFile *file)
{
    return file->size ? (double)gzoffset(file->stream) / (double)file->size : 0;
}
