#include "match/remarks/statements.h"

typedef const char *const Case[2];

static void check(Report *report, Case *cases, gsize count)
{
    for (gsize i = 0; i < count; i++) {
        g_autoptr(GPtrArray) ids = references_in_text(report, cases[i][0]);
        g_ptr_array_add(ids, NULL);
        g_autofree char *found = g_strjoinv(" ", (char **)ids->pdata);
        if (!g_str_equal(found, cases[i][1]))
            g_test_fail_printf("\"%s\" gave \"%s\"", cases[i][0], found);
    }
}

static void test_github(void)
{
    static Case cases[] = {
        {"See #12, (#13) and #12 again.", "acme/vm#12 acme/vm#13"},
        {"GH-12 and issue 13", "acme/vm#12 acme/vm#13"},
        {"acme/port#7 and ACME/VM#8", "acme/port#7 acme/vm#8"},
        {"https://github.com/acme/port/issues/7#issuecomment-123456", "acme/port#7"},
        {"[the fix](https://git.example.org/acme/vm/pull/9/files)", "acme/vm#9"},
        {"https://github.com/former-owner/vm/issues/7", "acme/vm#7"},
        {"https://github.com/fork/vm/pull/7", "fork/vm#7"},
        {"JDK-8372566, https://bugs.example.org/browse/JDK-8000001", "JDK-8372566 JDK-8000001"},
        {"This is #50 itself", ""},
        {"#1  0x00007f3a in run ()\n#2  walk (p=0) at a.c:3\n#12 mark (p=0) at a.c:9", ""},
        {"comment #3, build #88, C#7, &#39; and #1a2b3c", ""},
        {"UTF-8, SHA-256, CVE-2024-1234, jdk-21, GCC-12.2", ""},
        {"`#12`\n```\n#13\n```\n> #14\n<!-- like #15 -->#16", "acme/vm#16"},
    };
    check(&(Report){.id = "acme/vm#50", .project = "acme/vm"}, cases, G_N_ELEMENTS(cases));
}

static void test_jira(void)
{
    static Case cases[] = {
        {"STORE-7 and vm-123, but not vm-2.1 or #4", "STORE-7 VM-123"},
        {"[VM-7|https://jira.example.org/browse/VM-7?focusedCommentId=12]", "VM-7"},
        {"{code:java}VM-7{code} {quote}VM-8{quote} {{VM-9}}\nbq. VM-10\nVM-11", "VM-11"},
    };
    check(&(Report){.id = "VM-50", .project = "VM"}, cases, G_N_ELEMENTS(cases));
}

static void test_bugzilla(void)
{
    static Case cases[] = {
        {"Bug 7, bug #8, bug#9 and #10 (in reply to comment #2)", "BZ-7 BZ-8 BZ-9 BZ-10"},
        {"https://bugs.example.org/show_bug.cgi?id=7#c3", "BZ-7"},
        {"https://other.example.org/show_bug.cgi?id=7", ""},
    };
    Report report = {
        .id = "BZ-50", .project = "Runtime", .url = "https://bugs.example.org/show_bug.cgi?id=50"};
    check(&report, cases, G_N_ELEMENTS(cases));
}

static void test_thread(void)
{
    static Case cases[] = {{"Point #2 is JDK-8372566, or acme/vm#3", "JDK-8372566 acme/vm#3"}};
    check(&(Report){.kind = REPORT_THREAD, .id = "gc-dev/1234", .project = "gc-dev"}, cases, 1);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/references/github", test_github);
    g_test_add_func("/references/jira", test_jira);
    g_test_add_func("/references/bugzilla", test_bugzilla);
    g_test_add_func("/references/thread", test_thread);
    return g_test_run();
}
