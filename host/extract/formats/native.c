/* What debuggers, C and C++ runtimes, sanitizers, Android and macOS say when a program dies. */
#include "extract/format.h"

#include "extract/formats/native_stack.h"
#include "extract/names.h"

enum { STACK_LEAD = 24, REPORT_LINES = 2000 };

#define PATH "([^\\s:,]+)"

/* A line that says what went wrong. The numbers are its pattern's groups, or 0. */
typedef struct {
    Pattern pattern;
    const char *kind; /* NULL if `cause` names a signal */
    int message, file, line, function, cause;
} Notice;

static Notice notices[] = {
    {{PATH ":(\\d+): (?:(.*): )?Assertion [`'](.+?)(?:['`] ?(?:failed.*)?)?$", NULL},
     "assert",
     .file = 1,
     .line = 2,
     .function = 3,
     .message = 4},
    {{"Assertion failed: \\((.+)\\), function (.+), file (.+), line (\\d+)", NULL},
     "assert",
     .message = 1,
     .function = 2,
     .file = 3,
     .line = 4},
    {{"Assertion failed: (.+), file (.+), line (\\d+)", NULL},
     "assert",
     .message = 1,
     .file = 2,
     .line = 3},
    {{"Assertion failed: (.+) \\(" PATH ": (\\w+): (\\d+)\\)$", NULL},
     "assert",
     .message = 1,
     .file = 2,
     .function = 3,
     .line = 4},
    {{"ERROR:" PATH ":(\\d+):(.*?): (?|assertion failed:? (.+)|(code should not be reached))",
      NULL},
     "assert",
     .file = 1,
     .line = 2,
     .function = 3,
     .message = 4},
    {{PATH ":(\\d+)\\] Check failed: (.+)", NULL}, "assert", .file = 1, .line = 2, .message = 3},
    {{"Assertion failure in ([-+]\\[.*?\\]|\\w+)[^,]*, (.+):(\\d+)", NULL},
     "assert",
     .function = 1,
     .file = 2,
     .line = 3},
    {{"(UNREACHABLE executed) at (\\S+):(\\d+)", NULL},
     "assert",
     .message = 1,
     .file = 2,
     .line = 3},
    {{"(?<![`'\"])LLVM ERROR: (.+)", NULL}, "failure", .message = 1},
    {{"(?<!\")\\*\\*\\* (?|(?:glibc detected \\*\\*\\* \\S+|Error in \\S+): (.+?)(?:: "
      "0x\\w+)?|(\\w+ \\w+ "
      "detected)) \\*\\*\\*",
      NULL},
     "SIGABRT",
     .message = 1},
    {{"(?:^| )(double free or corruption "
      "\\(.*\\)|(?:free|malloc|realloc|munmap_chunk)\\(\\): "
      "(?:invalid|double|corrupted|unaligned|memory|unsorted|smallbin)[\\w ()]*)$",
      NULL},
     "SIGABRT",
     .message = 1},
    {{"(?:ERROR|WARNING): \\w+Sanitizer: (SEGV|FPE|ILL|BUS|ABRT|TRAP) on", NULL}, NULL, .cause = 1},
    {{"(?:ERROR|WARNING): (\\w+Sanitizer: .+?)(?: on | \\(pid=|:? \\(?0x|: |$)", NULL},
     "failure",
     .message = 1},
    {{PATH ":(\\d+):\\d+: runtime error: (.+)", NULL},
     "failure",
     .file = 1,
     .line = 2,
     .message = 3},
    {{"\\bsignal \\d+ \\((SIG[A-Z]+)\\),? (?:code|fault addr|at 0x)", NULL}, NULL, .cause = 1},
};

static char *signal_of(const Groups *groups, int group)
{
    g_autofree char *text = group_text(groups, group);
    char *name = name_signal(groups, group);
    return name ? name : g_strconcat("SIG", text, NULL);
}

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

static Draft *read_notice(Lines *lines)
{
    Groups groups;
    const Notice *notice = NULL;
    for (gsize i = 0; !notice && i < G_N_ELEMENTS(notices); i++)
        notice = lines_take(lines, 0, &notices[i].pattern, &groups) ? &notices[i] : NULL;
    if (!notice)
        return NULL;
    Draft *draft = draft_new("native", notice->kind, RANK_CRASH);
    if (notice->cause)
        draft_set_kind(draft, signal_of(&groups, notice->cause));
    if (notice->message)
        group_fill(&groups, notice->message, &draft->signature->message);
    if (notice->file)
        draft_set_site(draft, &groups, notice->file, notice->line);
    if (read_own_stack(draft, lines, 1) == 1 && notice->function)
        draft_add_frame(draft, name_native(&groups, notice->function));
    return draft;
}

static Draft *read_windows_assertion(Lines *lines)
{
    PATTERN(header, "Assertion [fF]ailed!$");
    PATTERN(site, "File: (.+?)(?:, Line (\\d+))?$");
    PATTERN(line, "Line: (\\d+)$");
    PATTERN(expression, "Expression: (.+)");
    Groups groups;
    if (!lines_take(lines, 0, &header, &groups) || !lines_seek(lines, 1, 3, &site, &groups))
        return NULL;
    Draft *draft = draft_new("native", "assert", RANK_CRASH);
    draft_set_site(draft, &groups, 1, 2);
    if (lines_seek(lines, 2, 4, &line, &groups))
        draft->signature->line = group_number(&groups, 1);
    if (lines_seek(lines, 2, 5, &expression, &groups))
        group_fill(&groups, 1, &draft->signature->message);
    read_own_stack(draft, lines, 1);
    return draft;
}

static Draft *read_uncaught_exception(Lines *lines)
{
    PATTERN(header, "(?|terminate called after throwing an instance of '([\\w:]+)"
                    "|uncaught exception of type (?!NSException)(\\w+(?:::\\w+)*)(?:: (.+))?"
                    "|Terminating app due to uncaught exception '([\\w.]+)', reason: '(.*?)'?$)");
    PATTERN(what, "what\\(\\): (.+)");
    Groups groups;
    if (!lines_take(lines, 0, &header, &groups))
        return NULL;
    Draft *draft = draft_new("native", NULL, RANK_CRASH);
    draft_set_kind(draft, group_text(&groups, 1));
    group_fill(&groups, 2, &draft->signature->message);
    if (lines_take(lines, 1, &what, &groups))
        group_fill(&groups, 1, &draft->signature->message);
    read_own_stack(draft, lines, 1);
    return draft;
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

static Draft *read_apple_report(Lines *lines)
{
    PATTERN(type, "Exception Type: (EXC_.*)");
    PATTERN(crashed, "Thread \\d+ Crashed:");
    Groups groups;
    gboolean typed = lines_take(lines, 0, &type, &groups);
    if (!typed && !lines_take(lines, 0, &crashed, &groups))
        return NULL;
    Draft *draft = draft_new("native", NULL, RANK_CRASH);
    if (typed)
        draft_set_kind(draft, name_signal(&groups, 1));
    for (int offset = typed; offset < REPORT_LINES; offset++) {
        const char *line = lines_get(lines, offset);
        if (!line || pattern_find(&type, line, NULL))
            break;
        if (lines_take(lines, offset, &crashed, &groups)) {
            native_stack_read(draft, lines, offset + 1, 1);
            break;
        }
    }
    return draft;
}

/* All that a shell knows, so any other account of the crash comes first. */
static Draft *read_shell_message(Lines *lines)
{
    PATTERN(message,
            "(?:^| )(Segmentation fault|Illegal instruction|Bus error|Floating point exception)"
            "(?: \\(core dumped\\)|: \\d+(?: |$))");
    Groups groups;
    if (!lines_take(lines, 0, &message, &groups))
        return NULL;
    Draft *draft = draft_new("native", NULL, RANK_BUILD);
    draft->signature->class = CLASS_CRASH;
    draft_set_kind(draft, name_signal(&groups, 1));
    return draft;
}

static Draft *read_native(Lines *lines)
{
    static const ReadDraft readers[] = {
        read_debugger_stop,     read_apple_report,       native_stack_read_bare, read_notice,
        read_windows_assertion, read_uncaught_exception, read_shell_message,     NULL};
    return draft_read_first(readers, lines);
}

static const char *const triggers[] = {"#0 0x",
                                       "#0  0x",
                                       "#1 0x",
                                       "#1  0x",
                                       ") at ",
                                       " () from ",
                                       "<optimized out>",
                                       "@entry=",
                                       "frame #",
                                       "#00 ",
                                       ")[0x",
                                       ") [0x",
                                       ".dylib ",
                                       ".dylib\t",
                                       "received signal",
                                       "with signal",
                                       "stop reason",
                                       "Exception Type:",
                                       " Crashed:",
                                       " (SIG",
                                       "Assertion `",
                                       "Assertion '",
                                       "Assertion &",
                                       "Assertion fail",
                                       "Assertion Failed!",
                                       ": assertion failed",
                                       "should not be reached",
                                       "Check failed",
                                       "UNREACHABLE e",
                                       "LLVM ERROR",
                                       "detected ***",
                                       "*** Error in",
                                       "double free",
                                       "free(): ",
                                       "alloc(): ",
                                       "chunk(): ",
                                       "Sanitizer: ",
                                       ": runtime error",
                                       "terminate called",
                                       "to uncaught exception",
                                       "uncaught exception of",
                                       "core dumped",
                                       "fault: 11",
                                       "instruction: 4",
                                       "Bus error",
                                       NULL};

const Format native_format = {triggers, read_native};
