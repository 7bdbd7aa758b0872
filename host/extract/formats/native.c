/* What debuggers say when a program dies, and native stacks with no header. */
#include "extract/format.h"

#include "extract/formats/native_stack.h"
#include "extract/names.h"

enum { STACK_LEAD = 24 };

/* Reads the stack that follows, unless another failure is told first. */
static int read_own_stack(Draft *draft, Lines *lines, int from)
{
    PATTERN(another, "Assertion |Sanitizer: |runtime error: |LLVM ERROR|panicked at |terminate "
                     "called|signal (?!SIGABRT)SIG");
    int lead = 0;
    while (lead < STACK_LEAD && !pattern_find(&another, lines_get(lines, from + lead), NULL))
        lead++;
    int after = native_stack_read(draft, lines, from, lead - 1);
    PATTERN(raised, "(?:signal |stop reason = signal )SIGABRT");
    Groups groups;
    for (int offset = from; offset < MIN(after, from + STACK_LEAD); offset++)
        lines_take(lines, offset, &raised, &groups);
    return after;
}

static Draft *read_debugger_stop(Lines *lines)
{
    PATTERN(header, "(?|(?:received|terminated with) signal (?:\\d+, )?([^,.]+)|stop reason = "
                    "(EXC_\\w+|signal \\w+))");
    PATTERN(gdb_place, "(?|0x\\w+ in (.+)|#0 (.+)|^([^ (]+ \\(.*(?:,|\\) at .*))$)");
    PATTERN(repeated, "stop reason = ");
    PATTERN(no_fault, "^SIG(?:STOP|INT|TSTP|CONT|PWR|XCPU|USR\\d?)$");
    Groups groups;
    if (!lines_take(lines, 0, &header, &groups))
        return NULL;
    g_autofree char *kind = name_signal(&groups, 1);
    if (!kind || pattern_find(&no_fault, kind, NULL))
        return NULL;
    g_autoptr(Draft) draft = draft_new("native", kind, RANK_CRASH);
    gboolean lldb = pattern_find(&repeated, lines_get(lines, 0), NULL);
    g_autofree char *place =
        !lldb && lines_seek(lines, 1, 3, &gdb_place, &groups) ? name_native(&groups, 1) : NULL;
    int after = place ? native_stack_read_thread(draft, lines, 1, STACK_LEAD, place)
                      : read_own_stack(draft, lines, 1);
    /* A core file's first frame is shown once alone, and then among all the threads. */
    if (place && after > 1 && draft->signature->frames->len == 1)
        native_stack_read_thread(draft, lines, after, STACK_LEAD, place);
    if (after == 1)
        draft_add_frame(draft, g_steal_pointer(&place));
    for (int offset = 1; lldb && offset < after; offset++)
        lines_take(lines, offset, &repeated, &groups);
    /* A runtime aborts once it has reported another signal, which the core file does not name. */
    const GPtrArray *frames = draft->signature->frames;
    if (g_str_equal(kind, "SIGABRT") && !draft->signature->file &&
        native_stack_in_handler(frames) && !native_stack_aborted(frames)) {
        draft_set_kind(draft, NULL);
        draft->rank = RANK_STACK;
    }
    return g_steal_pointer(&draft);
}

static Draft *read_native(Lines *lines)
{
    static const ReadDraft readers[] = {read_debugger_stop, native_stack_read_bare, NULL};
    return draft_read_first(readers, lines);
}

const Format native_format = {
    (const char *const[]){"#0 0x", "#0  0x", "#1 0x", "#1  0x", ") at ", " () from ",
                          "<optimized out>", "@entry=", "frame #", "#00 ", ")[0x", ") [0x",
                          ".dylib ", ".dylib\t", "received signal", "with signal", "stop reason",
                          NULL},
    read_native,
};
