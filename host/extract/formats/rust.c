/* Rust's panics in each of their spellings, and its compiler's internal errors. */
#include "extract/format.h"

#include <string.h>

#include "extract/formats/native_stack.h"
#include "extract/names.h"

enum { NOTES_LINES = 8, MESSAGE_LINES = 8, BACKTRACE_LEAD = 20, FRAME_GAP = 2 };

#define SITE "([^\\s:',][^:',]*?\\.r[sc]):(\\d+)"
#define DRIVE "(?:[A-Za-z]:)?"

PATTERN(addressed_frame, "(?:^| )\\d{1,3}: 0x[0-9a-f]+ - (.+)");
PATTERN(panic_start, "(?:(?:thread|task) .*?(?:panicked|failed) at|upcall fail) ");

/* One line's account of a failure. A compiler's crash has several, and most say nothing. */
typedef struct {
    char *message;
    Groups site;
} Account;

static gboolean read_internal_error(Lines *lines, int offset, Account *account)
{
    PATTERN(header,
            "(?<![`'\"])error: internal compiler error:? (?:" DRIVE SITE "(?::\\d+)?: )?(.+)");
    PATTERN(quoted, "`error: internal compiler error: ()()(.+)`");
    const char *line = lines_get(lines, offset);
    if (!pattern_find(&header, line, &account->site) &&
        !pattern_find(&quoted, line, &account->site))
        return FALSE;

    account->message = group_text(&account->site, 3);
    return TRUE;
}

static gboolean read_panic(Lines *lines, int offset, Account *account)
{
    PATTERN(quoted, "\\G'(.*?)(?:', " DRIVE "[^:',]+:\\d+.*)?$");
    PATTERN(quoted_site, "', " DRIVE "([^:',]+):(\\d+)(?!.*', )");
    PATTERN(leading_site, "\\G" DRIVE SITE ":\\d+:(?: (.+))?$");
    const char *line = lines_get(lines, offset);
    Groups start, groups;
    if (!pattern_find(&panic_start, line, &start))
        return FALSE;
    if (pattern_find_in(&leading_site, line, strlen(line), start.end[0], &account->site)) {
        account->message = group_text(&account->site, 3);
        if (!account->message) {
            account->message = g_strdup(lines_unprefixed(lines, offset + 1, &start));
            lines_claim(lines, offset + 1);
        }
        return TRUE;
    }
    if (!pattern_find_in(&quoted, line, strlen(line), start.end[0], &groups))
        return FALSE;
    account->message = group_text(&groups, 1);
    for (int i = 0; i <= MESSAGE_LINES && (line = lines_get(lines, offset + i)); i++) {
        if (i && pattern_find(&panic_start, line, NULL))
            break;
        if (pattern_find(&quoted_site, line, &account->site)) {
            if (i)
                lines_claim(lines, offset + i);
            return TRUE;
        }
    }
    account->site.start[1] = -1;
    return TRUE;
}

static gboolean is_vacuous(const char *message)
{
    PATTERN(vacuous, "^(?:unexpected (?:failure|panic)|Box<(?:dyn )?Any>|~Any|explicit "
                     "failure|killed|aborting due to)");
    return !message || pattern_find(&vacuous, message, NULL);
}

/* Returns the offset after the last line that tells of this failure. */
static int read_accounts(Draft *draft, Lines *lines)
{
    Signature *signature = draft->signature;
    gboolean explained = FALSE;
    int after = 0;
    for (int offset = 0; offset <= (after ? after + NOTES_LINES : 0); offset++) {
        const char *line = lines_get(lines, offset);
        if (!line || g_str_equal(line, EXCERPT_BREAK) || pattern_find(&addressed_frame, line, NULL))
            break;
        Account account = {0};
        if (!read_internal_error(lines, offset, &account) && !read_panic(lines, offset, &account))
            continue;
        g_autofree char *message = account.message;
        if (explained && !is_vacuous(message))
            break;
        if (!explained && (!is_vacuous(message) || !signature->file)) {
            g_clear_pointer(&signature->file, g_free);
            signature->line = 0;
            draft_set_site(draft, &account.site, 1, 2);
            explained = !is_vacuous(message);
            g_free(signature->message);
            signature->message = g_steal_pointer(&message);
        }
        lines_claim(lines, offset);
        after = offset + 1;
    }
    /* Such a panic only unwinds after an error, so its site is that of the error reporter. */
    draft->stock = signature->message && g_str_has_suffix(signature->message, "Any>") && !explained;
    return after;
}

static StackLine read_frame(const char *line, Draft *draft)
{
    PATTERN(named_frame, "(?:^| )\\d{1,3}: ([A-Za-z_][\\w:]*(?:[<{].*)?|<.*>::.*)$");
    Groups groups;
    if (pattern_find(&addressed_frame, line, &groups) ||
        pattern_find(&named_frame, line, &groups)) {
        draft_add_frame(draft, name_native(&groups, 1));
        return LINE_STACK;
    }
    return strstr(line, "stack backtrace:") || pattern_find(&panic_start, line, NULL) ? LINE_ENDING
                                                                                      : LINE_OTHER;
}

static void read_backtrace(Draft *draft, Lines *lines, int from)
{
    PATTERN(another, "internal compiler error|Assertion |signal SIG(?:SEGV|BUS)");
    const char *line = NULL;
    int lead = 0;
    for (; lead < BACKTRACE_LEAD && (line = lines_get(lines, from + lead)); lead++) {
        gboolean titled = strstr(line, "stack backtrace:") != NULL;
        if (titled || pattern_find(&addressed_frame, line, NULL)) {
            lines_claim(lines, from + lead);
            draft_read_stack(draft, lines, from + lead + titled, FRAME_GAP, FRAME_GAP, read_frame);
            return;
        }
        if (g_str_equal(line, EXCERPT_BREAK) || pattern_find(&panic_start, line, NULL) ||
            pattern_find(&another, line, NULL))
            break;
    }
    native_stack_read(draft, lines, from, lead - 1);
}

static Draft *read_rust(Lines *lines)
{
    PATTERN(fatal, "(?<![`'\"])fatal runtime error: (.+)");
    PATTERN(overflow, "(?:thread|task) .*has overflowed its stack");
    PATTERN(received, "received signal (SIG[A-Z]+)");
    PATTERN(no_memory, "memory allocation of \\d+ bytes failed");
    const char *line = lines_get(lines, 0);
    g_autoptr(Draft) draft = draft_new("rust", "panic", RANK_CRASH);
    Groups groups;
    int after = 1;
    if (pattern_find(&overflow, line, NULL)) {
        draft->signature->message = g_strdup("stack overflow");
        after += lines_take(lines, 1, &fatal, &groups);
        gboolean debugged = lines_take(lines, after, &received, &groups);
        draft_set_kind(draft, debugged ? group_text(&groups, 1) : g_strdup("SIGSEGV"));
    } else if (pattern_find(&fatal, line, &groups)) {
        group_fill(&groups, 1, &draft->signature->message);
    } else if (pattern_find(&no_memory, line, NULL)) {
        draft_set_kind(draft, g_strdup("out-of-memory"));
    } else if (!(after = read_accounts(draft, lines))) {
        if (!strstr(line, "stack backtrace:") && !pattern_find(&addressed_frame, line, NULL))
            return NULL;
        draft->rank = RANK_STACK;
        draft_set_kind(draft, NULL);
    }
    read_backtrace(draft, lines, after);
    return after || draft->signature->frames->len ? g_steal_pointer(&draft) : NULL;
}

static const char *const triggers[] = {"panicked at",
                                       " failed at '",
                                       " failed at &",
                                       "upcall fail",
                                       "internal compiler error",
                                       "stack backtrace:",
                                       "fatal runtime error",
                                       "overflowed its stack",
                                       " bytes failed",
                                       " - rt::",
                                       " - std::",
                                       " - sys::",
                                       NULL};

const Format rust_format = {triggers, read_rust};
