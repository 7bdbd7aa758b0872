#include "extract/rule_files.h"

#include <string.h>

#include "model/error.h"
#include "model/text.h"

gboolean rule_line_fail(const RuleLine *line, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, ERROR_INPUT, "%s:%u: %s", line->path, line->number, problem);
}

Pattern *rule_line_pattern(const RuleLine *line, const char *source, GError **error)
{
    Pattern *pattern = pattern_new(source, line->care, error);
    if (!pattern)
        g_prefix_error(error, "%s:%u: ", line->path, line->number);
    return pattern;
}

const char *rule_next_word(const char *text)
{
    text += strcspn(text, " \t");
    return text + strspn(text, " \t");
}

int rule_word_place(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (g_str_equal(word, words[i]))
            return i;
    return -1;
}

static gboolean read_file(const char *path, gboolean own, const RuleReader *reader, GError **error)
{
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &text, &length, error))
        return FALSE;
    RuleLine line = {.path = path,
                     .number = 1,
                     .own = own,
                     .care = own ? PATTERN_COUNTED : reader->shipped_care};
    if (!g_utf8_validate_len(text, length, NULL))
        return rule_line_fail(&line, error, NOT_UTF8);
    for (char *next = (char *)text_after_byte_order_mark(text); *next; line.number++) {
        char *start = next, *end = start + strcspn(start, "\r\n");
        next = end + (*end != '\0') + g_str_has_prefix(end, "\r\n");
        *end = '\0';
        if (!*g_strstrip(start) || *start == '#')
            continue;
        line.keyword = start;
        line.value = rule_next_word(start);
        start[strcspn(start, " \t")] = '\0';
        if (!reader->read_line(reader->context, &line, error))
            return FALSE;
    }
    return reader->end_file(reader->context, error);
}

static int compare_paths(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static gboolean list_files(const char *path, gboolean deep, GPtrArray *files, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    g_autoptr(GPtrArray) entries = names_new();
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (*name != '.')
            g_ptr_array_add(entries, g_build_filename(path, name, NULL));
    g_ptr_array_sort(entries, compare_paths);
    g_autoptr(GPtrArray) subfolders = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++) {
        char *entry = entries->pdata[i];
        if (g_str_has_suffix(entry, ".rules") || g_str_has_suffix(entry, ".format"))
            g_ptr_array_add(files, g_strdup(entry));
        else if (deep && g_file_test(entry, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(subfolders, entry);
    }
    for (guint i = 0; i < subfolders->len; i++)
        if (!list_files(subfolders->pdata[i], deep, files, error))
            return FALSE;
    return folder != NULL;
}

gboolean rule_files_read(const char *path, gboolean own, const RuleReader *reader, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_file(path, own, reader, error);
    g_autoptr(GPtrArray) files = names_new();
    /* A user's subfolder may hold rules that were put aside. */
    if (!list_files(path, !own, files, error))
        return FALSE;
    for (guint i = 0; i < files->len; i++)
        if (!read_file(files->pdata[i], own, reader, error))
            return FALSE;
    return TRUE;
}
