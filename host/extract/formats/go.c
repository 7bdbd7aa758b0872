/* Go's panics, fatal errors, signals, data races and test time-outs. */
#include "extract/format.h"

#include <string.h>

#include "extract/names.h"

enum { GOROUTINE_LEAD = 40, DUMP_LINES = 3000, FRAME_GAP = 2 };

PATTERN(goroutine, "\\bgoroutine (\\d+) (?:gp=.* )?\\[[^\\]]+\\]:|(?:Read|Write) at 0x\\w+ by ");
PATTERN(header, "(?:^| )(?|panic: (.+?)(?: \\[recovered.*\\])?|fatal error: "
                "(.+)|()(SIG[A-Z]+): [a-z].*|WARNING: (DATA RACE))$");
PATTERN(call,
        "(?:^| )(panic|[\\w./%-]+\\.(?:\\(\\*?[\\w.\\[\\]]+\\)\\.)?[\\w.\\[\\]·-]+)\\([^()]*\\)$");

static void read_goroutine(Draft *draft, Lines *lines, int at)
{
    PATTERN(place, "([^ ]+\\.(?:go|s)):(\\d+)");
    PATTERN(type_arguments, "\\[\\.\\.\\.\\]");
    lines_claim(lines, at);
    int after = at + 1;
    const char *line = NULL;
    for (int offset = after; offset - after <= FRAME_GAP && (line = lines_get(lines, offset));
         offset++) {
        Groups groups;
        if (pattern_find(&goroutine, line, NULL) || strstr(line, "created by ") ||
            strstr(line, "Previous "))
            break;
        if (!lines_take(lines, offset, &call, &groups))
            continue;
        char *name = group_text(&groups, 1);
        gboolean placed = lines_take(lines, offset + 1, &place, &groups);
        draft_add_placed_frame(draft, pattern_replace(&type_arguments, name, ""), NULL,
                               placed ? &groups : NULL);
        offset += placed;
        after = offset + 1;
    }
}

/* A dump after a time-out starts with the timer. The test that hangs is the first goroutine that
 * the test runner started, and that does not only wait for other tests. */
static void read_hanging_test(Draft *draft, Lines *lines, int from)
{
    PATTERN(waiting, "testing\\.(?:\\(\\*T\\)\\.(?:Run|Parallel)|tRunner\\.func\\d|runTests)\\(");
    PATTERN(test, "\\.(Test[A-Z_]\\w*)[.(]");
    const char *line = NULL;
    int start = 0;
    for (int offset = from; offset < DUMP_LINES && (line = lines_get(lines, offset)); offset++) {
        Groups groups;
        if (pattern_find(&goroutine, line, NULL)) {
            start = offset;
        } else if (pattern_find(&header, line, NULL) || g_str_equal(line, EXCERPT_BREAK)) {
            return;
        } else if (pattern_find(&waiting, line, NULL)) {
            start = 0;
        } else if (start && strstr(line, "testing.tRunner(")) {
            read_goroutine(draft, lines, start);
            if (pattern_find(&test, lines_get(lines, offset - 2), &groups))
                group_fill(&groups, 1, &draft->signature->test);
            return;
        }
    }
}

/* A time-out is its test's, wherever the dump caught that. The stack follows it, as others' do. */
static Draft *read_timeout(Draft *timeout, Lines *lines, int dump)
{
    PATTERN(running, "(?:^| )(Test\\S*) \\(\\d[\\dhms.]*\\)$");
    Groups groups;
    draft_set_kind(timeout, g_strdup("timeout"));
    timeout->rank = RANK_VERDICT;
    timeout->signature->class = CLASS_TEST;
    if (lines_seek(lines, 1, 2, &running, &groups))
        group_fill(&groups, 1, &timeout->signature->test);
    if (!dump)
        return timeout;
    g_autoptr(Draft) stack = draft_new("go", NULL, RANK_STACK);
    lines_claim(lines, dump);
    read_hanging_test(stack, lines, dump);
    if (!timeout->signature->test)
        timeout->signature->test = g_strdup(stack->signature->test);
    stack->cause = timeout;
    return g_steal_pointer(&stack);
}

static Draft *read_go(Lines *lines)
{
    PATTERN(signal_line, "\\[signal (SIG[A-Z]+|0xc0000005)");
    PATTERN(no_memory, "out of memory|cannot allocate memory");
    Groups groups, found;
    if (!lines_take(lines, 0, &header, &groups))
        return NULL;
    g_autoptr(Draft) draft = draft_new("go", "panic", RANK_CRASH);
    Signature *signature = draft->signature;
    group_fill(&groups, 1, &signature->message);
    if (group_is_set(&groups, 2))
        draft_set_kind(draft, group_text(&groups, 2));
    int first = 0;
    const char *line = NULL;
    for (int offset = 1; !first && offset <= GOROUTINE_LEAD && (line = lines_get(lines, offset)) &&
                         !g_str_equal(line, EXCERPT_BREAK);
         offset++) {
        if (lines_take(lines, offset, &signal_line, &found))
            draft_set_kind(draft, name_signal(&found, 1));
        else if (offset < 4)
            lines_take(lines, offset, &header, &found);
        /* Goroutine 0 is the scheduler's. */
        if (pattern_find(&goroutine, line, &found) &&
            (!group_is_set(&found, 1) || group_number(&found, 1)))
            first = offset;
    }
    const char *message = signature->message ? signature->message : "";
    if (g_str_has_prefix(message, "test timed out"))
        return read_timeout(g_steal_pointer(&draft), lines, first);
    if (!first && !g_str_has_prefix(message, "runtime error: "))
        return NULL;
    if (pattern_find(&no_memory, message, NULL))
        draft_set_kind(draft, g_strdup("out-of-memory"));
    else if (g_str_equal(message, "DATA RACE"))
        draft_set_kind(draft, g_strdup("failure"));
    if (first && g_strcmp0(signature->kind, "SIGQUIT") == 0) {
        lines_claim(lines, first);
        read_hanging_test(draft, lines, first);
    } else if (first) {
        read_goroutine(draft, lines, first);
    }
    return g_steal_pointer(&draft);
}

static const char *const triggers[] = {
    "panic: ",  "fatal error: ", "SIGSEGV: ", "SIGABRT: ", "SIGBUS: ", "SIGILL: ",
    "SIGFPE: ", "SIGTRAP: ",     "SIGQUIT: ", "DATA RACE", NULL};

const Format go_format = {triggers, read_go};
