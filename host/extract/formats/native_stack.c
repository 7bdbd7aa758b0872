#include "extract/formats/native_stack.h"

#include <string.h>

#include "extract/names.h"

enum {
    LONGEST_GAP = 3,
    LONGEST_LOCALS = 250, /* between consecutive frames of gdb's `bt full` */
    WRAPPED_LINES = 8,
    THREADS_LINES = 2000,
    CAUSE_DEPTH = 12,
};

enum { NUMBER = 1, MODULE, FUNCTION, OFFSET };

typedef enum { LLDB, ANDROID, SANITIZER, GDB, CHROMIUM, NODE, MACOS, GLIBC, STYLES } Style;

/* lldb puts an inlined function after the one that holds it. */
static Pattern styles[STYLES] = {
    [LLDB] = {"frame #(\\d+): (?:0x\\w+ ?|<hex> )?(?:([^`\\s]+)`(?:.*\\[inlined\\] )?(.*))?", NULL},
    [ANDROID] =
        {"#(\\d+) pc (?=\\w+ ([^\\s(]*)(?: \\(offset \\w+\\))?(?: \\((?!BuildId)(.*))?)(\\w+)",
         NULL},
    [SANITIZER] = {"(?<![\\w&])#(\\d+) (?|0x\\w+ \\(([^()\\s]+)\\+0x()(\\w+)\\)"
                   "|(?=.* \\(([^()\\s]+)\\+0x\\w+\\))(?:0x\\w+ )?(?:in )?(.+?)(?: [^ ]*[/.<][^ "
                   "]*)? \\([^()\\s]+\\+0x"
                   "|0x\\w+ (?:in )?()((?!.* (?:at|from) ).+) [^ =()]+\\.\\w+(?::\\d+){0,2}$)",
                   NULL},
    [GDB] = {"(?<![\\w&])#(\\d+) (?|(?:0x\\w+ |<hex> )?in ()(.+)|()(<signal handler called>)|()([^ "
             "(]+(?:[ (].*?)? \\(.*))",
             NULL},
    [CHROMIUM] = {"(?<![\\w&])#(\\d+) 0x[0-9a-f]{6,} ()(.+)", NULL},
    [NODE] = {"(?:^| )(\\d{1,3}): (?|0x[0-9a-f]{5,}(?: |$)(?=(?:.*\\[([^\\]]+)\\]$)?)(?!- |@ "
              ")(?:\\[.*|(.*?)(?: \\[[^\\]]*\\])?)$"
              "|[0-9A-F]{16} ()(.+)|()([^ ].*\\)(?: const)?) \\[[^\\]]*node\\]$)",
              NULL},
    [MACOS] = {"(?:^| )(\\d{1,3}):? (?!at |on |of )([^ \\d][^ ]*(?: [A-Z]\\w*)?) 0x[0-9a-f]{4,} "
               "(?|(?:0x\\w+|0|\\2) \\+ ()(\\d+)|(.+))",
               NULL},
    [GLIBC] = {"()([\\w./+~-]*[/.][\\w.+-]++)(?:\\((?|([^()+ ]*)|([^()+]+\\(.*\\)(?: "
               "const)?)(?=\\+))(?:\\+0x(\\w+))?\\) ?)?\\[0x\\w+\\]",
               NULL},
};

typedef struct {
    Style style;
    int number; /* -1 where frames have none */
    Groups groups;
} Frame;

static gboolean parse_frame(const char *line, Frame *frame)
{
    for (frame->style = strchr(line, '#') ? LLDB : NODE; frame->style < STYLES; frame->style++) {
        if (pattern_find(&styles[frame->style], line, &frame->groups)) {
            frame->number = frame->style == GLIBC ? -1 : group_number(&frame->groups, NUMBER);
            return TRUE;
        }
    }
    return FALSE;
}

static const char *line_before_break(Lines *lines, int offset)
{
    const char *line = lines_get(lines, offset);
    return line && !g_str_equal(line, EXCERPT_BREAK) ? line : NULL;
}

static char *frame_name(const Frame *frame)
{
    const Groups *groups = &frame->groups;
    if (group_is_set(groups, FUNCTION))
        return g_str_has_prefix(groups->text + groups->start[FUNCTION], "<signal handler")
                   ? g_strdup("<signal handler called>")
                   : name_native(groups, FUNCTION);
    if (frame->style != MACOS)
        return name_unsymbolised(groups, MODULE, OFFSET);
    g_autofree char *module = name_module(groups, MODULE);
    return module && *module != '?'
               ? g_strdup_printf("%s+0x%x", module, group_number(groups, OFFSET))
               : NULL;
}

/* gdb wraps a frame's arguments and its place onto further lines. */
static char *take_whole_frame(Lines *lines, int offset, const Frame *frame)
{
    PATTERN(finished, "(?:[^ ]:\\d+|from [^ ]+|called>)$");
    PATTERN(place, "(?:^| )(at [^ ]+:\\d+|from [^ ]+)$");
    PATTERN(continuation, "(?:^| )((?:at [^ ]+:\\d+|from [^ ]+)$|[\\w@]+=[^ ].*)");
    const Groups *groups = &frame->groups;
    GString *whole = g_string_new(groups->text + groups->start[0]);
    lines_claim(lines, offset);
    Groups more;
    for (int i = 1; frame->style == GDB && i <= WRAPPED_LINES; i++) {
        const char *next = lines_get(lines, offset + i);
        if (!next || pattern_find(&finished, whole->str, NULL) ||
            pattern_find(&styles[GDB], next, NULL) ||
            !lines_take(lines, offset + i,
                        g_str_has_suffix(whole->str, "()") ? &place : &continuation, &more))
            break;
        g_string_append(g_string_append_c(whole, ' '), next + more.start[1]);
    }
    return g_string_free(whole, FALSE);
}

/* The arguments of the frames that report a failure can say what it was. */
static void read_arguments(Draft *draft, const char *name, const char *text)
{
    PATTERN(site, "\\bfile=[^\",]*\"([^\"]+)\", line=(?:line@entry=)?(\\d+)");
    PATTERN(expression, "\\b(?:assertion|expr)=[^\",]*\"((?:[^\"\\\\]|\\\\.)+)\"");
    PATTERN(number, "\\bsig(?:nal|no|num)?=(?:\\w+@entry=)?(4|8|11)\\b");
    Signature *signature = draft->signature;
    Groups groups;
    if (strstr(name, "assert") && !signature->file && pattern_find(&site, text, &groups)) {
        draft_set_site(draft, &groups, 1, 2);
        draft_set_kind(draft, g_strdup("assert"));
        if (pattern_find(&expression, text, &groups))
            group_fill(&groups, 1, &signature->message);
        draft->rank = RANK_CRASH;
    } else if (!signature->kind && strcasestr(name, "handle") &&
               pattern_find(&number, text, &groups)) {
        int value = group_number(&groups, 1);
        draft_set_kind(draft, g_strdup(value == 4 ? "SIGILL" : value == 8 ? "SIGFPE" : "SIGSEGV"));
    }
}

static void add_frame(Draft *draft, Lines *lines, int offset, const Frame *frame)
{
    PATTERN(source, "[ (]([^ ()]+\\.\\w+):(\\d+)(?::\\d+)?\\)?(?: \\[\\w+\\]| \\([^()]*\\))*$");
    PATTERN(library, " from ([^ ]+)$");
    g_autofree char *text = take_whole_frame(lines, offset, frame);
    char *name = draft->signature->frames->len < MAX_FRAMES_READ ? frame_name(frame) : NULL;
    if (!name || draft->signature->frames->len >= 2 * CAUSE_DEPTH) {
        draft_add_frame(draft, name);
        return;
    }
    Groups groups;
    char *module = pattern_find(&library, text, &groups) ? name_module(&groups, 1)
                                                         : name_module(&frame->groups, MODULE);
    read_arguments(draft, name, text);
    draft_add_placed_frame(draft, name, module,
                           pattern_find(&source, text, &groups) ? &groups : NULL);
}

/* Sets `*offset` to the first frame within `lead` lines of it. */
static gboolean find_frame(Lines *lines, int *offset, int lead, Frame *frame)
{
    const char *line = NULL;
    for (int i = 0; i <= lead && (line = line_before_break(lines, *offset + i)); i++) {
        if (parse_frame(line, frame)) {
            *offset += i;
            return TRUE;
        }
    }
    return FALSE;
}

int native_stack_read(Draft *draft, Lines *lines, int from, int lead)
{
    Frame frame, last = {0};
    int after = from;
    for (int offset = from, count = 0; find_frame(lines, &offset, lead, &frame); count++) {
        /* A debugger shows the innermost frame when it stops, and again with the stack. */
        gboolean again = count && frame.number == last.number && frame.number >= 0 &&
                         (count == 1 || offset - after <= LONGEST_GAP);
        gboolean next = frame.number == last.number + 1;
        gboolean near =
            offset - after <= LONGEST_GAP && (frame.number > last.number || frame.number < 0);
        if (again) {
            g_autofree char *name = frame_name(&frame);
            g_autofree char *last_name = frame_name(&last);
            again = g_strcmp0(name, last_name) == 0;
        }
        if (count && !again && !next && !near)
            break;
        add_frame(draft, lines, offset, &frame);
        last = frame;
        after = ++offset;
        lead = frame.style == GDB ? LONGEST_LOCALS : count ? LONGEST_GAP : 10 * LONGEST_GAP;
    }
    return after;
}

int native_stack_read_thread(Draft *draft, Lines *lines, int from, int lead, const char *function)
{
    Frame frame;
    for (int offset = from;
         offset < from + THREADS_LINES && find_frame(lines, &offset, lead, &frame); offset++) {
        g_autofree char *name = frame.number == 0 ? frame_name(&frame) : NULL;
        if (g_strcmp0(name, function) == 0)
            return native_stack_read(draft, lines, offset, 0);
        lead = LONGEST_LOCALS;
    }
    return from;
}

PATTERN(signal_return, "^(?:<signal|_sigtramp|__restore_rt)|(?i)sigsegv");

gboolean native_stack_in_handler(const GPtrArray *frames)
{
    for (guint i = 0; i < MIN(frames->len, CAUSE_DEPTH); i++)
        if (pattern_find(&signal_return, frames->pdata[i], NULL))
            return TRUE;
    return FALSE;
}

gboolean native_stack_aborted(const GPtrArray *frames)
{
    PATTERN(abort_call, "^(?:\\*?__GI_)?abort$");
    gboolean called = FALSE;
    for (guint i = 0; i < MIN(frames->len, CAUSE_DEPTH); i++)
        called = pattern_find(&abort_call, frames->pdata[i], NULL) ||
                 (called && !pattern_find(&signal_return, frames->pdata[i], NULL));
    return called;
}

/* A collector stops the other threads with a signal, which is no fault of theirs. */
static gboolean suspended(const GPtrArray *frames)
{
    for (guint i = 0; i < MIN(frames->len, LONGEST_GAP); i++)
        if (strstr(frames->pdata[i], "sigsuspend"))
            return TRUE;
    return FALSE;
}

/* A library moves between runs by whole pages, so an address's last three digits stay. */
static void name_by_addresses(Draft *draft, Lines *lines, int first)
{
    PATTERN(unnamed, "#\\d+ 0x0*+[0-9a-f]{2,}?([0-9a-f]{3}) in \\?\\? \\(\\)(?: from ([^ ]+))?");
    Groups groups;
    for (int offset = first;
         offset - first < CAUSE_DEPTH && pattern_find(&unnamed, lines_get(lines, offset), &groups);
         offset++)
        draft_add_placed_frame(draft, name_in_module("??", groups.text + groups.start[1]),
                               name_module(&groups, 2), NULL);
    draft->generic = draft->signature->frames->len > 0;
}

Draft *native_stack_read_bare(Lines *lines)
{
    PATTERN(evidence, "0x[0-9a-f]{4}|<hex>| pc |\\) at [^ ]+:\\d|\\) from |frame #");
    Frame frame, earlier;
    const char *line = lines_get(lines, 0);
    if (!parse_frame(line, &frame) || !pattern_find(&evidence, line, NULL))
        return NULL;
    int first = 0, found = frame.number;
    int reach = frame.style == GDB ? LONGEST_LOCALS : LONGEST_GAP;
    for (int offset = -1;
         frame.number > 0 && first - offset <= reach && (line = line_before_break(lines, offset));
         offset--) {
        if (!parse_frame(line, &earlier))
            continue;
        if (earlier.number != frame.number - 1 || found - earlier.number > CAUSE_DEPTH)
            break;
        first = offset;
        frame = earlier;
    }
    g_autoptr(Draft) draft = draft_new("native", NULL, RANK_STACK);
    if (native_stack_read(draft, lines, first, 0) == first + 1 && frame.number != 0)
        return NULL;
    if (!draft->signature->frames->len)
        name_by_addresses(draft, lines, first);
    if (suspended(draft->signature->frames))
        g_ptr_array_set_size(draft->signature->frames, 0);
    if (!draft->signature->kind && native_stack_aborted(draft->signature->frames))
        draft_set_kind(draft, g_strdup("SIGABRT"));
    return g_steal_pointer(&draft);
}
