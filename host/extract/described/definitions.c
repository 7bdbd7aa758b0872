#include "extract/described/definitions.h"

#include <string.h>

enum { MAX_PATTERN_BYTES = 16 * 1024 };

struct Definitions {
    GHashTable *sources;
};

Definitions *definitions_new(void)
{
    Definitions *definitions = g_new(Definitions, 1);
    definitions->sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return definitions;
}

void definitions_free(Definitions *definitions)
{
    g_hash_table_unref(definitions->sources);
    g_free(definitions);
}

char *definitions_expand(const Definitions *definitions, const RuleLine *line, const char *source,
                         GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = source; *at && text->len <= MAX_PATTERN_BYTES;) {
        gsize length = *at == '{' && g_ascii_isupper(at[1]) ? strspn(at + 1, G_CSET_A_2_Z "_") : 0;
        if (!length || at[length + 1] != '}') {
            /* An escape may have braces of its own, as \p{L} has. */
            gsize plain = *at == '\\' && at[1] ? 2 + (strchr("pPx", at[1]) && at[2]) : 1;
            plain += strcspn(at + plain, "\\{");
            g_string_append_len(text, at, (gssize)plain);
            at += plain;
            continue;
        }
        g_autofree char *name = g_strndup(at + 1, length);
        const char *definition = g_hash_table_lookup(definitions->sources, name);
        if (!definition) {
            rule_line_fail(line, error, "{%s} is not defined above", name);
            return NULL;
        }
        g_string_append_c(g_string_append(g_string_append(text, "(?:"), definition), ')');
        at += length + 2;
    }
    if (text->len <= MAX_PATTERN_BYTES)
        return g_string_free(g_steal_pointer(&text), FALSE);
    rule_line_fail(line, error, "the pattern is past the limit of %d bytes", MAX_PATTERN_BYTES);
    return NULL;
}

Pattern *definitions_compile(const Definitions *definitions, const RuleLine *line,
                             const char *source, GHashTable *groups, GError **error)
{
    if (!*source) {
        rule_line_fail(line, error, "%s needs a pattern", line->keyword);
        return NULL;
    }
    g_autofree char *expanded = definitions_expand(definitions, line, source, error);
    if (!expanded)
        return NULL;
    g_autofree char *named_only = g_strconcat("(?nJ)", expanded, NULL);
    Pattern *pattern = rule_line_pattern(line, named_only, error);
    if (!pattern)
        return NULL;
    PATTERN(named, "\\(\\?P?<(\\w+)>");
    Groups found = {0};
    gsize length = strlen(expanded);
    for (int count = 1; pattern_find_in(&named, expanded, length, found.end[0], &found); count++) {
        if (count == MAX_GROUPS) {
            rule_line_fail(line, error, "a pattern has at most %d named groups", MAX_GROUPS - 1);
            pattern_free(pattern);
            return NULL;
        }
        g_hash_table_add(groups, group_text(&found, 1));
    }
    return pattern;
}

gboolean definitions_add(Definitions *definitions, const RuleLine *line, GError **error)
{
    gsize length = strspn(line->value, G_CSET_A_2_Z "_");
    if (!g_ascii_isupper(*line->value) || !g_ascii_isspace(line->value[length]))
        return rule_line_fail(line, error, "define needs a name in capitals, and a pattern");
    const char *source = rule_next_word(line->value);
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Pattern *pattern = definitions_compile(definitions, line, source, groups, error);
    if (!pattern)
        return FALSE;
    pattern_free(pattern);
    g_hash_table_insert(definitions->sources, g_strndup(line->value, length),
                        definitions_expand(definitions, line, source, NULL));
    return TRUE;
}
