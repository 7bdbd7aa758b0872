#include "match/suggestions/codeowners.h"

static char *owners(const char *file, const char *path)
{
    g_autoptr(Codeowners) codeowners = codeowners_parse(file);
    const GPtrArray *logins = codeowners_of(codeowners, path);
    if (!logins)
        return NULL;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < logins->len; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", (char *)logins->pdata[i]);
    return g_string_free(text, FALSE);
}

static void test_patterns(void)
{
    static const struct {
        const char *pattern, *path;
        gboolean matches;
    } cases[] = {
        {"*", "src/gc/heap.c", TRUE},
        {"*.c", "src/gc/heap.c", TRUE},
        {"*.c", "src/gc/heap.cpp", FALSE},
        {"gc/", "src/gc/scan/roots.c", TRUE},
        {"gc/", "src/gc", FALSE},
        {"/gc/", "src/gc/heap.c", FALSE},
        {"src/gc", "src/gc/heap.c", TRUE},
        {"src/gc", "old/src/gc/heap.c", FALSE},
        {"/src/gc", "src/gcc/heap.c", FALSE},
        {"src/*", "src/main.c", TRUE},
        {"src/*", "src/gc/heap.c", FALSE},
        {"src/**", "src/gc/heap.c", TRUE},
        {"**/scan", "src/gc/scan/roots.c", TRUE},
        {"src/**/roots.c", "src/roots.c", TRUE},
        {"src/**/scan/*", "src/scan/old/scan/roots.c", TRUE},
        {"/Src/", "src/main.c", FALSE},
        {"user\\ guide/", "user guide/index.md", TRUE},
        {"heap.?", "/src/heap.h", TRUE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *file = g_strconcat(cases[i].pattern, " @gc-dev", NULL);
        g_autofree char *found = owners(file, cases[i].path);
        if ((found != NULL) != cases[i].matches)
            g_test_fail_printf("%s on %s", cases[i].pattern, cases[i].path);
    }
}

static void test_lines(void)
{
    const char *file = "\xEF\xBB\xBF* @lead\r\n"
                       "# The collector\r\n"
                       "/gc/\t@gc-dev @acme/gc gc@example.org @heap-dev # not @retired\r\n"
                       "/gc/generated/\r\n"
                       "/gc/scan/ no-at-sign\r\n"
                       "!/gc/heap.c @nobody\r\n";
    static const char *const cases[][2] = {
        {"README", "lead"},
        {"gc/heap.c", "gc-dev heap-dev"},
        {"gc/scan/roots.c", "gc-dev heap-dev"},
        {"gc/generated/table.c", ""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *found = owners(file, cases[i][0]);
        g_assert_cmpstr(found, ==, cases[i][1]);
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/codeowners/patterns", test_patterns);
    g_test_add_func("/codeowners/lines", test_lines);
    return g_test_run();
}
