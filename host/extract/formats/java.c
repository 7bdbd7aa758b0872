/* Java exceptions. The innermost cause is listed first. */
#include "extract/formats/java.h"

#include <string.h>

#include "extract/names.h"

enum { MESSAGE_LINES = 12, STACK_GAP = 2, MAX_CAUSES = 12 };

#define CLASS "(?<![\\w./$<'(-])((?:[a-z][\\w$]*+\\.)++[A-Z][\\w$]*"

#define MODULE "[\\w.]++(?:@|\\(a\\)| at )\\d[\\w.+-]*+/"
#define SOURCE "[\\w$.-]+\\.(?:java|kt|scala|groovy|clj)\\b|[\\w$.-]*:\\d+\\)"
#define NO_SOURCE "Native(?: [Mm]ethod|$)|Unknown(?: Source|$)|SourceFile|<generated>|Bytecode PC"
#define METHOD "(?:" MODULE ")?\?([\\w$@/<>+-]++\\.[\\w$@/.<>+-]++)"
#define FRAME METHOD " ?\\((?:" SOURCE "|" NO_SOURCE "|" MODULE ")"

PATTERN(frame, "at (?<!\\wat )" FRAME);
/* Mail wraps a long frame after its "at". */
PATTERN(wrapped_frame, "^(?:> )*" FRAME);
PATTERN(header, CLASS "(?:Exception|Error|Throwable|Failure)(?:\\$\\w+)?)(?:: ?(.*)|[`\\]\"]*$"
                      "|(?=\"? type=|</))");
PATTERN(any_header, CLASS ")(?:: ?(.*)|$)");
PATTERN(cause, "Caused by:? ([\\w$.]+\\.[\\w$]+)(?:: ?(.*))?");
PATTERN(suppressed, "Suppressed: [\\w$]+\\.");

gboolean java_read_frame(const char *line, Draft *draft)
{
    Groups groups;
    if (!line || !strchr(line, '(') ||
        (!pattern_find(&frame, line, &groups) && !pattern_find(&wrapped_frame, line, &groups)))
        return FALSE;
    if (draft)
        draft_add_frame(draft, name_java(&groups, 1));
    return TRUE;
}

static gboolean find_header(const char *line, Groups *groups)
{
    PATTERN(suffix, "E(?:xception|rror)|Throwable|Failure");
    Groups found;
    if (!pattern_find(&suffix, line, &found))
        return FALSE;
    const char *gap = memrchr(line, ' ', found.start[0]);
    return pattern_find_in(&header, line, strlen(line), gap ? gap - line : 0, groups);
}

static StackLine read_stack_line(const char *line, Draft *draft)
{
    PATTERN(omitted, "\\.\\.\\. ?\\d+ (?:more|common)");
    PATTERN(other_runtime, "Exception\\b(?<=\\wException)|TEST(?<=^TEST)|Running test");
    if (java_read_frame(line, draft) || pattern_find(&omitted, line, NULL))
        return LINE_STACK;
    if (pattern_find(&cause, line, NULL) || find_header(line, NULL))
        return LINE_ENDING;
    return draft->signature->frames->len && pattern_find(&other_runtime, line, NULL) ? LINE_ENDING
                                                                                     : LINE_OTHER;
}

int java_read_stack(Draft *draft, Lines *lines, int from, int lead)
{
    return draft_read_stack(draft, lines, from, lead, STACK_GAP, read_stack_line);
}

static Draft *exception_from(const Groups *groups)
{
    PATTERN(markup, "(?:\" type=\".*|</\\w+>.*|\\]\\]>.*|`+)$");
    Draft *draft = draft_new("java", NULL, RANK_EXCEPTION);
    draft->signature->kind = group_text(groups, 1);
    char *message = draft->signature->message = group_text(groups, 2);
    Groups found;
    if (message && strpbrk(message, "\"<]`") && pattern_find(&markup, message, &found))
        message[found.start[0]] = '\0';
    /* Where lines ran together, the next one's prefix follows the message. */
    char *last = message ? strrchr(message, '[') : NULL;
    if (last && g_str_has_suffix(last, "]") && g_strstr_len(groups->text, groups->start[1], last))
        *last = '\0';
    /* Some loggers print a missing message. */
    if (g_strcmp0(message, "null") == 0)
        g_clear_pointer(&draft->signature->message, g_free);
    return draft;
}

/* A suppressed exception is not the failure. Its own causes cannot be told from the failure's,
 * once a paste has lost the indentation. */
static int skip_suppressed(Lines *lines, int offset)
{
    while (lines_take(lines, offset, &suppressed, NULL)) {
        g_autoptr(Draft) unused = draft_new("java", NULL, RANK_EXCEPTION);
        offset = draft_read_stack(unused, lines, offset + 1, STACK_GAP, STACK_GAP, read_stack_line);
    }
    return offset;
}

static void read_causes(Draft *outer, Lines *lines, int offset)
{
    Groups groups;
    for (int count = 0; count < MAX_CAUSES; count++) {
        offset = skip_suppressed(lines, offset);
        if (!lines_take(lines, offset, &cause, &groups) &&
            (find_header(lines_get(lines, offset), NULL) ||
             !lines_take(lines, ++offset, &cause, &groups)))
            break;
        Draft *inner = outer->cause = exception_from(&groups);
        inner->log_offset = offset;
        offset =
            draft_read_stack(inner, lines, offset + 1, MESSAGE_LINES, STACK_GAP, read_stack_line);
        /* "... 21 more" alone means that it was thrown where its wrapper was. */
        if (!inner->signature->frames->len)
            draft_add_frames_of(inner, outer);
        outer = inner;
    }
}

/* Frames under a class that is not named like an exception, above their header, or with none. */
static Draft *read_from_frames(Lines *lines)
{
    Groups groups;
    gboolean headed =
        !java_read_frame(lines_get(lines, -1), NULL) && lines_take(lines, -1, &any_header, &groups);
    Draft *draft = headed ? exception_from(&groups) : draft_new("java", NULL, RANK_STACK);
    int after = draft_read_stack(draft, lines, 0, 0, STACK_GAP, read_stack_line);
    const char *beyond = lines_get(lines, after + 1);
    if (!headed && !pattern_find(&cause, lines_get(lines, after), NULL) &&
        !java_read_frame(beyond, NULL) && !java_read_frame(lines_get(lines, after + 2), NULL) &&
        lines_take(lines, after, &header, &groups)) {
        g_autoptr(Draft) stack = draft;
        draft = exception_from(&groups);
        for (guint i = stack->signature->frames->len; i-- > 0;)
            draft_add_frame(draft, g_strdup(stack->signature->frames->pdata[i]));
        return draft;
    }
    read_causes(draft, lines, after);
    return draft;
}

/* With no stack, a class's name may be source code or a sentence's last word. */
static gboolean is_mention(const Groups *groups)
{
    PATTERN(announcement,
            "(?:^|[^a-zA-Z] |[^a-zA-Z ]|[A-Z]{4} |Caused by |(?i:exception|stderr|stdout) )$");
    return !group_is_set(groups, 2) &&
           !pattern_find_in(&announcement, groups->text, groups->start[1], 0, NULL);
}

static Draft *read_java(Lines *lines)
{
    const char *line = lines_get(lines, 0);
    Groups groups;
    if (java_read_frame(line, NULL))
        return read_from_frames(lines);
    if (!find_header(line, &groups))
        return NULL;
    g_autoptr(Draft) draft = exception_from(&groups);
    int after = draft_read_stack(draft, lines, 1, MESSAGE_LINES, STACK_GAP, read_stack_line);
    if (after == 1 && is_mention(&groups))
        return NULL;
    read_causes(draft, lines, after);
    return g_steal_pointer(&draft);
}

const Format java_format = {
    (const char *const[]){"Exception", "Error:", "nError", "yError", "wError", "rError", "dError",
                          "Throwable", "nFailure", ".java:", ".scala:", ".kt:", "(Native Method",
                          "(Unknown Source", NULL},
    read_java,
};
