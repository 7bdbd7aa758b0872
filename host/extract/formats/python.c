/* Python's tracebacks, and the stacks that its fault handler prints. */
#include "extract/format.h"

#include <string.h>

#include "extract/names.h"

enum { LONGEST_STATEMENT = 12, CHAIN_LEAD = 6, LONGEST_CHAIN = 8 };

PATTERN(header, "(?:\\+ Exception Group )?Traceback \\(most recent call last\\):");
PATTERN(frame, "File \"([^\"]+)\", line (\\d+)(?:,? in ([^ ]+))?");

/* A file's own code goes by the file's name. */
static void add_frame(Draft *draft, const Groups *groups)
{
    char *name = group_text(groups, 3);
    if (!name || g_str_equal(name, "<module>")) {
        g_free(name);
        name = name_file(groups, 1);
    }
    draft_add_placed_frame(draft, name, NULL, groups);
}

/* Cleaning took the indentation that sets a statement apart from the exception's line. */
static gboolean read_exception(Draft *draft, const char *text, const char *next,
                               gboolean may_be_statement)
{
    PATTERN(usual, "(?:^|[^\\w=,] "
                   ")((?:\\w+\\.)*+(?:[A-Z]\\w*)?(?:Error|Exception|Interrupt|Exit|Warning|Group))("
                   "?:: (.*)|:?)$");
    PATTERN(any, "^(?:\\| )?((?:[\\w<>]+\\.)*+[A-Z]+[a-z]\\w*|(?:\\w+\\.)++\\w+)(?:: (.*))?$");
    PATTERN(statement_goes_on, "^(?:[)\\]}]|[~^]+$)");
    if (!strchr(text, ':') && pattern_find(&statement_goes_on, next, NULL))
        return FALSE;
    Groups groups;
    if (!pattern_find(may_be_statement ? &usual : &any, text, &groups) &&
        !pattern_find(&usual, text, &groups))
        return FALSE;
    draft_set_kind(draft, group_text(&groups, 1));
    group_fill(&groups, 2, &draft->signature->message);
    return TRUE;
}

/* Reads the traceback whose header is at `*offset`, and moves that past it. */
static Draft *read_traceback(Lines *lines, int *offset, const Groups *start)
{
    g_autoptr(Draft) draft = draft_new("python", NULL, RANK_EXCEPTION);
    int first = *offset + 1, last_frame = *offset, at = first;
    const char *line = NULL;
    Groups groups;
    for (; at - last_frame <= LONGEST_STATEMENT && (line = lines_get(lines, at)); at++) {
        if (g_str_equal(line, EXCERPT_BREAK) || pattern_find(&header, line, NULL))
            break;
        if (pattern_find(&frame, line, NULL))
            last_frame = at;
        else if (read_exception(draft, lines_unprefixed(lines, at, start),
                                lines_unprefixed(lines, at + 1, start), at == last_frame + 1))
            break;
    }
    if (last_frame < first && !draft->signature->kind)
        return NULL;
    *offset = draft->signature->kind ? at + 1 : last_frame + 1;
    draft->log_offset = *offset - 1;
    /* Of a long stack only the end counts, and an excerpt has no room for the rest. */
    for (int i = *offset - 1; i >= MAX(first, last_frame - MAX_FRAMES_READ); i--) {
        lines_claim(lines, i);
        if (i <= last_frame && pattern_find(&frame, lines_get(lines, i), &groups))
            add_frame(draft, &groups);
    }
    return g_steal_pointer(&draft);
}

static Draft *read_chain(Lines *lines, Groups *start)
{
    PATTERN(link,
            "During handling of the above exception|The above exception was the direct cause");
    int offset = 0;
    Draft *draft = read_traceback(lines, &offset, start);
    for (int length = 1; draft && length < LONGEST_CHAIN; length++) {
        int at = offset;
        while (at < offset + CHAIN_LEAD && !lines_take(lines, at, &link, start))
            at++;
        offset = at + 1;
        Draft *outer = pattern_find(&link, lines_get(lines, at), NULL) &&
                               lines_take(lines, offset, &header, start)
                           ? read_traceback(lines, &offset, start)
                           : NULL;
        if (!outer)
            break;
        outer->cause = draft;
        draft = outer;
    }
    return draft;
}

static StackLine read_fault_frame(const char *line, Draft *draft)
{
    Groups groups;
    if (!pattern_find(&frame, line, &groups))
        return LINE_ENDING;
    add_frame(draft, &groups);
    return LINE_STACK;
}

static Draft *read_fatal_error(Lines *lines, const Groups *groups)
{
    PATTERN(current, "(?:Current thread .*|Stack) \\(most recent call first\\)");
    enum { THREADS_LINES = 500 };
    Draft *draft = draft_new("python", NULL, RANK_CRASH);
    draft_set_kind(draft, name_signal(groups, 1));
    if (!draft->signature->kind) {
        draft_set_kind(draft, g_strdup("failure"));
        group_fill(groups, 1, &draft->signature->message);
    }
    Groups found;
    for (int offset = 1; offset < THREADS_LINES; offset++) {
        if (lines_take(lines, offset, &current, &found)) {
            draft_read_stack(draft, lines, offset + 1, 0, 0, read_fault_frame);
            break;
        }
    }
    return draft;
}

/* A script that does not compile has one frame, and no header. */
static Draft *read_syntax_error(Lines *lines)
{
    PATTERN(error, "\\b((?:Syntax|Indentation)Error): (.+)");
    Groups groups, place;
    if (!lines_take(lines, 0, &error, &groups) || !lines_seek(lines, -1, -3, &frame, &place))
        return NULL;
    Draft *draft = draft_new("python", NULL, RANK_EXCEPTION);
    draft_set_kind(draft, group_text(&groups, 1));
    group_fill(&groups, 2, &draft->signature->message);
    add_frame(draft, &place);
    return draft;
}

static Draft *read_python(Lines *lines)
{
    PATTERN(fatal, "(?<![`'\"])(?:Fatal Python error|Windows fatal exception): (.+)");
    Groups groups;
    if (lines_take(lines, 0, &header, &groups))
        return read_chain(lines, &groups);
    return lines_take(lines, 0, &fatal, &groups) ? read_fatal_error(lines, &groups)
                                                 : read_syntax_error(lines);
}

static const char *const triggers[] = {"most recent call last",   "Fatal Python error",
                                       "SyntaxError: ",           "IndentationError: ",
                                       "Windows fatal exception", NULL};

const Format python_format = {triggers, read_python};
