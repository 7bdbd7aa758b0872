/* Short texts in the native, Go, Rust, Python and build formats, read as streams. */
#include <string.h>

#include "extract/extract.h"

typedef struct {
    const char *bytes;
    gsize left, block;
    gssize ending;
} Blocks;

static const struct {
    const char *text;
    const char *failures; /* kind, site, top frame and message of each */
} samples[] = {
    {"Assertion failed: (n > 0), function weigh, file /src/till.c, line 9.",
     "assert till.c:9 weigh n > 0"},
    {"Assertion failed: n > 0, file d:\\src\\till.c, line 9", "assert till.c:9 - n > 0"},
    {"Assertion failed: n > 0 (till.c: weigh: 9)", "assert till.c:9 weigh n > 0"},
    {"Assertion failed!\n\nProgram: a.exe\nFile: C:\\till.c, Line 9\n\nExpression: n > 0",
     "assert till.c:9 - n > 0"},
    {"Gtk:ERROR:till.c:9:weigh: assertion failed: (n > 0)", "assert till.c:9 weigh (n > 0)"},
    {"F0101 10:00:00.1 42 till.cc:9] Check failed: n > 0", "assert till.cc:9 - n > 0"},
    {"*** Assertion failure in -[Till weigh:], /src/Till.m:9", "assert Till.m:9 -[Till weigh:] -"},
    {"till.c:9:5: runtime error: division by zero", "failure till.c:9 - division by zero"},
    {"terminate called after throwing an instance of 'std::range_error'\n  what():  far",
     "std::range_error -:0 - far"},
    {"==7==ERROR: AddressSanitizer: SEGV on unknown address 0x0\n  #0 0x4011 in weigh "
     "/src/till.c:9",
     "SIGSEGV till.c:9 weigh -"},
    {"WARNING: ThreadSanitizer: data race (pid=7)\n  #0 weigh(int) till.cc:9 (shop+0x11b2)",
     "failure till.cc:9 weigh ThreadSanitizer: data race"},
    {"run.sh: line 3: 77 Segmentation fault      (core dumped) ./shop", "SIGSEGV -:0 - -"},
    {"#0  0x00401136 in raise ()\n#1  0x00401140 in __assert_fail (assertion=0x40 \"n > 0\",\n"
     "    file=0x41 \"till.c\", line=9)\n#2  0x00401150 in weigh ()",
     "assert till.c:9 weigh n > 0"},
    {"#0  0x00401136 in sigsuspend ()\n#1  <signal handler called>\n#2  0x00401140 in work ()", ""},
    {"* thread #1, stop reason = breakpoint 1.1\n  * frame #0: 0x0000000100000f50 shop`weigh + 4",
     "- -:0 weigh -"},
    {"#1 (the first) and #2 (the second) at noon", ""},

    {"rust: task failed at 'no stock', /src/till.rs:9\nerror: internal compiler error: unexpected "
     "failure\n"
     "rust: task failed at 'explicit failure', /src/rustc.rs:258",
     "panic till.rs:9 - no stock"},
    {"thread 'a' panicked at 'one\n  more', C:\\src\\till.rs:9:1\nthread 'b' panicked at 'two', "
     "cart.rs:3",
     "panic till.rs:9 - one; panic cart.rs:3 - two"},
    {"error: internal compiler error: compiler/ty/fold.rs:9:5: no type\n\n"
     "thread 'rustc' panicked at compiler/lib.rs:1:2:\nBox<dyn Any>",
     "panic fold.rs:9 - no type"},
    {"thread 'main' has overflowed its stack\nfatal runtime error: stack overflow",
     "SIGSEGV -:0 - stack overflow"},
    {"memory allocation of 4096 bytes failed", "out-of-memory -:0 - -"},

    {"fatal error: concurrent map writes\n\ngoroutine 7 [running]:\nruntime.throw({0x1, "
     "0x2})\n\t/go/panic.go:1 +0x1\n"
     "main.fill[...](0x1)\n\t/src/till.go:9 +0x2",
     "panic till.go:9 main.fill concurrent map writes"},
    {"WARNING: DATA RACE\nWrite at 0x00c0 by goroutine 7:\n  main.fill()\n    /src/till.go:9 +0x2",
     "failure till.go:9 main.fill DATA RACE"},
    {"Do not panic: it works", ""},

    {"Traceback (most recent call last):\n  File \"a.py\", line 9, in sell\n    weigh(\n      "
     "Pears\n    ) + 1\n"
     "  File \"b.py\", line 2, in weigh\nKeyboardInterrupt",
     "KeyboardInterrupt b.py:2 weigh -"},

    {"till.c:1:10: fatal error: cart.h: No such file", "failure till.c:1 - cart.h: No such file"},
    {"C:\\src\\Till.cs(9,5): error CS0103: No such name [a.csproj]",
     "failure Till.cs:9 - CS0103: No such name"},
    {"[ERROR] /src/Till.java:[9,5] cannot find symbol", "failure Till.java:9 - cannot find symbol"},
    {"[WARNING] /src/Till.java:[9,5] found raw type", ""},
    {"error[E0308]: mismatched types\n --> src/till.rs:9:5",
     "failure till.rs:9 - error[E0308]: mismatched types"},
    {"a.c:3:1: internal compiler error: in fold, at tree.cc:9", "assert tree.cc:9 fold -"},
    {"cp: error writing '/tmp/x7': No space left on device",
     "failure -:0 - No space left on device"},
    {"the roll is missing\nclosing\nFinished: FAILURE", "failure -:0 - the roll is missing"},
    {"error: no rates\n##[error]no roll\n##[group]Run tidy", "failure -:0 - error: no rates"},
    {"Agent went offline during the build", "failure -:0 - The agent was lost"},
};

static gssize read_block(void *context, const void **bytes)
{
    Blocks *blocks = context;
    gsize length = MIN(blocks->left, blocks->block);
    *bytes = blocks->bytes;
    blocks->bytes += length;
    blocks->left -= length;
    return length ? (gssize)length : blocks->ending;
}

static const char *or_dash(const char *text)
{
    return text ? text : "-";
}

static char *describe(const Findings *findings)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < findings->signatures->len; i++) {
        const Signature *found = findings->signatures->pdata[i];
        g_string_append_printf(text, "%s%s %s:%d %s %s", i ? "; " : "", or_dash(found->kind),
                               or_dash(found->file), found->line,
                               or_dash(found->frames->len ? found->frames->pdata[0] : NULL),
                               or_dash(found->message));
    }
    return g_string_free(text, FALSE);
}

static Findings *check(const Rules *rules, Blocks blocks, const char *expected)
{
    Findings *findings = extract_stream(rules, NULL, "log", NULL, read_block, &blocks);
    g_autofree char *found = describe(findings);
    g_assert_cmpstr(found, ==, expected);
    return findings;
}

static void test_samples_and_their_excerpts(const void *rules)
{
    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
        Blocks bytes = {samples[i].text, strlen(samples[i].text), 1, 0};
        g_autoptr(Findings) findings = check(rules, bytes, samples[i].failures);
        Blocks excerpts = {findings->excerpts->str, findings->excerpts->len, G_MAXSIZE, 0};
        findings_free(check(rules, excerpts, samples[i].failures));
    }
}

static void test_wide_text_cut_inside_characters(const void *rules)
{
    gsize length = 0;
    g_autofree char *wide =
        g_convert("LLVM ERROR: no \xF0\x9F\x8D\x90\n", -1, "UTF-16", "UTF-8", NULL, &length, NULL);
    g_autoptr(GString) repeated = g_string_new_len(wide, (gssize)length);
    for (int i = 0; i < 400; i++)
        g_string_append_len(repeated, wide + 2, (gssize)length - 2);
    findings_free(check(rules, (Blocks){repeated->str, repeated->len, 3, 0},
                        "failure -:0 - no \xF0\x9F\x8D\x90"));
}

static void test_a_failed_read_keeps_what_came_before(const void *rules)
{
    Blocks blocks = {samples[0].text, strlen(samples[0].text), 16, -1};
    g_autoptr(Findings) findings = check(rules, blocks, samples[0].failures);
    g_assert_true(findings->unreadable);
    g_assert_cmpstr(findings->problems->pdata[0], ==, "log could not be read to its end");
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "config", NULL);
    g_autoptr(Rules) rules = rules_load(folder, NULL, NULL);
    g_assert_nonnull(rules);
    g_test_add_data_func("/streams/samples", rules, test_samples_and_their_excerpts);
    g_test_add_data_func("/streams/wide-text", rules, test_wide_text_cut_inside_characters);
    g_test_add_data_func("/streams/failed-read", rules, test_a_failed_read_keeps_what_came_before);
    return g_test_run();
}
