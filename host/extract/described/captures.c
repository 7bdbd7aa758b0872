#include "extract/described/captures.h"

#include <string.h>

const Capture *captures_find(const Captures *captures, const char *name)
{
    for (guint i = 0; i < captures->count; i++)
        if (strcmp(captures->list[i].name, name) == 0)
            return &captures->list[i];
    return NULL;
}

void captures_add(Captures *captures, Pattern *pattern, const Groups *groups, int offset)
{
    const char *name = NULL;
    for (int i = 0, group = 0; (name = pattern_group_name(pattern, i, &group)); i++)
        if (group < MAX_GROUPS && group_is_set(groups, group) && captures->count < MAX_CAPTURES &&
            !captures_find(captures, name))
            captures->list[captures->count++] =
                (Capture){name, groups->text + groups->start[group],
                          groups->end[group] - groups->start[group], offset};
}

char *captures_name(const Captures *captures, const char *name,
                    char *(*spell)(const Groups *groups, int group))
{
    const Capture *capture = captures_find(captures, name);
    return capture ? spell(&(Groups){capture->text, {0}, {capture->length}}, 0) : NULL;
}

char *captures_text(const Captures *captures, const char *name)
{
    return captures_name(captures, name, group_text);
}

int captures_number(const Captures *captures, const char *name)
{
    const Capture *capture = captures_find(captures, name);
    return capture ? group_number(&(Groups){capture->text, {0}, {capture->length}}, 0) : 0;
}

const char *template_variable(const char *template, gsize *length)
{
    for (const char *at = template; (at = strchr(at, '$')); at++) {
        if (g_ascii_isalpha(at[1])) {
            *length = strspn(at + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
            return at;
        }
    }
    return NULL;
}

char *template_fill(const char *template, const Captures *captures)
{
    g_autoptr(GString) text = g_string_new(NULL);
    gsize length = 0;
    for (const char *at; (at = template_variable(template, &length)); template = at + 1 + length) {
        g_autofree char *name = g_strndup(at + 1, length);
        const Capture *capture = captures_find(captures, name);
        if (!capture)
            return NULL;
        g_string_append_len(text, template, at - template);
        g_string_append_len(text, capture->text, capture->length);
    }
    return g_strconcat(text->str, template, NULL);
}
