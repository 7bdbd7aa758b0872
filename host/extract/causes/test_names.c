#include "extract/causes/test_names.h"

#include <string.h>

#include "extract/pattern.h"

enum { MAX_PARTS = 12 };

struct TestNames {
    GHashTable *wholes; /* owns the spellings; NULL until a name is added */
    GHashTable *endings;
};

TestNames *test_names_new(void)
{
    return g_new0(TestNames, 1);
}

void test_names_free(TestNames *names)
{
    g_clear_pointer(&names->endings, g_hash_table_unref);
    g_clear_pointer(&names->wholes, g_hash_table_unref);
    g_free(names);
}

static char *with_dots(const char *test)
{
    PATTERN(empty_ending, "\\(\\)$|\\.java$");
    PATTERN(separator, "\\.py::|::|[#/]| > | › ");
    char *bare = pattern_replace(&empty_ending, g_strdup(test), "");
    return pattern_replace(&separator, bare, ".");
}

static char *next_part(const char *name)
{
    char *dot = strchr(name, '.');
    return dot ? dot + 1 : NULL;
}

void test_names_add(TestNames *names, const char *test, void *value)
{
    if (!test)
        return;
    if (!names->wholes)
        *names = (TestNames){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             g_hash_table_new(g_str_hash, g_str_equal)};
    char *name = with_dots(test);
    if (g_hash_table_contains(names->wholes, name)) {
        g_free(name);
        return;
    }
    g_hash_table_insert(names->wholes, name, value);
    for (int parts = 0; parts < MAX_PARTS && (name = next_part(name)); parts++)
        if (!g_hash_table_contains(names->endings, name))
            g_hash_table_insert(names->endings, name, value);
}

void *test_names_find(const TestNames *names, const char *test)
{
    if (!test || !names->wholes)
        return NULL;
    g_autofree char *name = with_dots(test);
    void *value = NULL;
    for (const char *ending = name; ending && !value; ending = next_part(ending))
        value = g_hash_table_lookup(names->wholes, ending);
    return value ? value : g_hash_table_lookup(names->endings, name);
}
