#include "model/text.h"

#include <string.h>

const char *text_after_byte_order_mark(const char *text)
{
    return g_str_has_prefix(text, "\uFEFF") ? g_utf8_next_char(text) : text;
}

char *text_from_json(const json_t *string)
{
    const char *bytes = json_string_value(string);
    if (!bytes)
        return NULL;
    const char *end = bytes + json_string_length(string);
    GString *text = g_string_sized_new(end - bytes);
    for (const char *run = bytes; run <= end; run += strlen(run) + 1) {
        if (run > bytes)
            g_string_append(text, TEXT_NUL);
        g_string_append(text, run);
    }
    return g_string_free(text, FALSE);
}

json_t *text_to_json(const char *text)
{
    json_t *plain = strchr(text, *TEXT_NUL) ? NULL : json_string(text);
    if (plain)
        return plain;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) bytes = g_string_new(NULL);
    const char *run = valid;
    for (const char *nul; (nul = strstr(run, TEXT_NUL)); run = nul + strlen(TEXT_NUL))
        g_string_append_c(g_string_append_len(bytes, run, nul - run), '\0');
    g_string_append(bytes, run);
    return json_stringn(bytes->str, bytes->len);
}

static gboolean is_blank(gunichar character)
{
    if (character < 0x80)
        return character <= ' ' || character == 0x7F;
    return !g_unichar_isgraph(character) || g_unichar_isspace(character);
}

char *text_one_line(const char *text, guint characters)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    char *end = valid;
    guint length = 0;
    gboolean gap = FALSE;
    for (const char *at = valid, *next; *at; at = next) {
        next = g_utf8_next_char(at);
        if (is_blank(next == at + 1 ? (gunichar)*at : g_utf8_get_char(at))) {
            gap = length > 0;
            continue;
        }
        length += gap ? 2 : 1;
        if (length > characters) {
            *end = '\0';
            return g_strconcat(valid, "…", NULL);
        }
        if (gap)
            *end++ = ' ';
        while (at < next)
            *end++ = *at++;
        gap = FALSE;
    }
    return g_strndup(valid, end - valid);
}

char *json_to_line(const json_t *json)
{
    char *line = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(6));
    return line ? line : g_strdup("");
}

GPtrArray *names_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

gboolean names_contain(const GPtrArray *names, const char *name)
{
    for (guint i = 0; i < names->len; i++)
        if (g_ascii_strcasecmp(names->pdata[i], name) == 0)
            return TRUE;
    return FALSE;
}

void names_add(GPtrArray *names, const char *name)
{
    if (!names_contain(names, name))
        g_ptr_array_add(names, g_strdup(name));
}

static int compare_longest_first(const void *first, const void *second)
{
    return (int)strlen(*(char *const *)second) - (int)strlen(*(char *const *)first);
}

void names_sort_longest_first(GPtrArray *names)
{
    g_ptr_array_sort(names, compare_longest_first);
}
