#include "extract/context.h"

#include <string.h>

#include "extract/names.h"
#include "extract/window.h"
#include "model/text.h"

enum { MAX_REFERENCES = 8 };

typedef enum { MACHINE, VERSION, VM_VERSION, PLATFORM, GC, COMMIT_RANGE, TEST, FACTS } Fact;

static const gsize fields[FACTS] = {
    offsetof(Signature, machine),  offsetof(Signature, version), offsetof(Signature, vm_version),
    offsetof(Signature, platform), offsetof(Signature, gc),      offsetof(Signature, commit_range),
    offsetof(Signature, test)};

#define HOST "([A-Za-z][\\w.]*[-\\d][\\w.-]*\\w)"

/* Each has the fact in its first group. */
static Pattern patterns[FACTS] = {
    [MACHINE] = {"(?|(?:Running|Building remotely) on ([\\w.-]+) (?:in |\\()|NODE_NAME=([\\w.-]+)"
                 "|(?i:\\b(?:machine|hostname|node) ?[:=]) *[`*\\[]*" HOST
                 "|(?:/job/|_(?:linux|aix|windows|mac|zos))[^\\s(]*+ *(?:- +|\\(|on +)[`\\[]?" HOST
                 "(?![\\w/:]))",
                 NULL},
    [VERSION] = {"(?|(?:openjdk|java) version (?:\"|&quot;)(\\d[\\w.]*)"
                 "|\\bopenjdk (\\d+\\.[\\d.]+) \\d{4}-|\\.NET Version: (\\d[\\d.]*)"
                 "|Mono JIT compiler version (\\d[\\d.]*)|\\brustc (\\d[\\d.]*\\d))",
                 NULL},
    [VM_VERSION] = {"(?:OpenJ9|J9) VM[^\\n]{0,40}?\\(build (?:openj9-|v)(\\d+\\.\\d+\\.\\d+)",
                    NULL},
    [PLATFORM] =
        {"(?|, JRE [\\d.]+ ([\\w /]{3,24} [\\w]+)-\\d\\d-Bit"
         "|_((?:x86-\\d\\d|x64|aarch64|ppc64(?:le)?|s390x?|arm|riscv64)_(?:alpine-)?(?:linux"
         "|aix|windows|mac|zos|solaris))"
         "|\\b((?:linux|windows|osx|macosx?)[- ](?:x64|x86|arm64|arm|aarch64))\\b)",
         NULL},
    [GC] = {"(?|-Xgcpolicy:(\\w+)|-XX:\\+Use(G1|Z|Serial|Parallel|Shenandoah|Epsilon)GC)", NULL},
    [COMMIT_RANGE] = {"\\b([0-9a-f]{7,40}\\.\\.\\.?[0-9a-f]{7,40})\\b", NULL},
    [TEST] = {"(?m)^(?|`?([A-Za-z][\\w.-]*[A-Za-z_][\\w.-]*_\\d{1,2})`?\\r?$"
              "|[^\\s/]*?\\s?((?:[\\w-]+/)+\\w+\\.java(?:#\\w+)?)(?=\\s))",
              NULL},
};

const char *const context_triggers[] = {
    "Running on ",   "remotely on ", "openjdk version", "java version",   "J9 VM",  "Running test",
    "Passed test: ", "_PASSED",      "TEST: ",          "RESULT: Passed", "[ RUN ", " OK ] ",
    EXCERPT_BREAK,   EXCERPT_LINE,   "[  FAILED  ]",    "[ FAILED ]",     NULL};

struct Context {
    char *values[FACTS];
    char *sources[FACTS]; /* the words that each was read from */
};

Context *context_new(void)
{
    return g_new0(Context, 1);
}

/* A test's name less the number of its variation. */
static char *test_name(const Groups *groups, int group)
{
    PATTERN(variation, "_\\d{1,2}$");
    char *name = group_text(groups, group);
    char *last = name ? strrchr(name, '_') : NULL;
    if (pattern_find(&variation, last, NULL))
        *last = '\0';
    return name;
}

/* Tries a pattern only on the lines that have a clue of it, each with `lines_before` more. */
static gboolean find_by_line(Pattern *pattern, int lines_before, const char *text, gsize length,
                             gsize from, Groups *groups)
{
    const char *end = text + length;
    for (const char *at = text + from; at < end && (at = pattern_first_clue(pattern, at, end));) {
        const char *start = line_start(text + from, at);
        for (int i = 0; i < lines_before && start > text + from; i++)
            start = line_start(text + from, start - 1);
        at = line_after(at, end);
        if (pattern_find_in(pattern, text, at - text, start - text, groups))
            return TRUE;
    }
    return FALSE;
}

static void read_fact(Context *context, Fact fact, const char *text, gsize length)
{
    Groups groups;
    if (!find_by_line(&patterns[fact], fact == TEST, text, length, 0, &groups))
        return;
    g_autofree char *value = fact == TEST ? test_name(&groups, 1) : group_text(&groups, 1);
    g_free(context->values[fact]);
    g_free(context->sources[fact]);
    context->values[fact] = fact == PLATFORM ? name_platform(value)
                            : fact == GC     ? g_ascii_strdown(value, -1)
                                             : g_steal_pointer(&value);
    context->sources[fact] = group_text(&groups, 0);
}

void context_read_line(Context *context, const char *line, Collector *collector)
{
    PATTERN(start,
            "(?|Running test (\\S+?)(?:_\\d\\d?)? \\.\\.\\.|Running test: "
            "(?:\\w+::)?([^\\s(]+)|TEST: (?<![^ ]TEST: )(\\S+)$|^TEST: (.+)|\\[ RUN \\] (\\S+))");
    PATTERN(pass, "(?|\\[ OK \\] (\\S+)|TEST RESULT: Passed|Passed test: )");
    PATTERN(passed_target, "^(?:.* )?(\\S+?)(?:_\\d\\d?)?_PASSED$");
    /* Other runners print a failed test's output after its verdict. */
    PATTERN(last_word, "\\[ FAILED \\] [\\w/]+\\.[\\w/]");
    Groups groups;
    static const char *const cues[] = {
        [MACHINE] = " on ", [VERSION] = "version", [VM_VERSION] = "J9 VM", [PLATFORM] = "JRE "};
    if (g_str_equal(line, EXCERPT_BREAK) || pattern_find(&last_word, line, NULL)) {
        collector_start_test(collector, NULL);
    } else if (pattern_find(&start, line, &groups)) {
        g_autofree char *test = group_text(&groups, 1);
        collector_start_test(collector, test);
    } else if (pattern_find(g_str_has_suffix(line, "_PASSED") ? &passed_target : &pass, line,
                            &groups)) {
        g_autofree char *test = group_text(&groups, 1);
        collector_pass_test(collector, test);
    } else {
        for (Fact fact = MACHINE; fact <= PLATFORM; fact++)
            if (strstr(line, cues[fact]))
                read_fact(context, fact, line, strlen(line));
    }
}

void context_stamp(const Context *context, Signature *signature)
{
    for (Fact fact = 0; fact < FACTS; fact++) {
        char **field = G_STRUCT_MEMBER_P(signature, fields[fact]);
        if (!*field)
            *field = g_strdup(context->values[fact]);
    }
}

static void read_references(const char *text, gsize length, GPtrArray *references)
{
    PATTERN(reference, "(?|\\b((?:JDK|CODETOOLS)-\\d{7})\\b"
                       "|(https://github\\.com/[\\w.-]+/[\\w.-]+/(?:issues|pull)/\\d+)"
                       "|(?<![\\w/])([\\w.-]++/[\\w.-]++#\\d+)\\b"
                       "|(?<=[a-z] |\\()(?<![bB]uild |[tT]hread |frame "
                       "|Attempt )(#[1-9]\\d{1,6})\\b(?! +0x|[:;}]))");
    Groups groups = {0};
    while (references->len < MAX_REFERENCES &&
           find_by_line(&reference, 0, text, length, groups.end[0], &groups)) {
        g_autofree char *spelling = group_text(&groups, 1);
        names_add(references, spelling);
    }
}

void context_finish(Context *context, const char *opening, gsize length, Findings *findings)
{
    GPtrArray *signatures = findings->signatures;
    for (Fact fact = 0; fact < FACTS && signatures->len; fact++) {
        if (!context->values[fact])
            read_fact(context, fact, opening, length);
        if (context->sources[fact])
            g_string_append_printf(findings->excerpts, "%s\n", context->sources[fact]);
    }
    if (signatures->len)
        read_references(opening, length, ((Signature *)signatures->pdata[0])->references);
    for (guint i = 0; i < signatures->len; i++)
        context_stamp(context, signatures->pdata[i]);
    for (Fact fact = 0; fact < FACTS; fact++) {
        g_free(context->values[fact]);
        g_free(context->sources[fact]);
    }
    g_free(context);
}
