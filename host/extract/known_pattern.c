#include "extract/known_pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

#include "extract/pattern.h"
#include "model/error.h"

enum { BYTES_PER_STEP = 4, HEAP_LIMIT_KIB = 4096, JIT_STACK_BYTES = 1 << 20 };

struct KnownPattern {
    pcre2_code *code;
    GPtrArray *needles;
};

struct KnownMatcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    gint64 steps;
    gsize position;
};

/* Returns the last character of the class that opens at `at`. */
static const char *class_end(const char *at)
{
    at += at[1] == '^' ? 2 : 1;
    for (const char *first = at; at[0] && at[1] && (*at != ']' || at == first); at++)
        at += at[0] == '\\' && at[2];
    return at;
}

static void end_run(GString *run, GString *longest)
{
    if (run->len > longest->len)
        g_string_assign(longest, run->str);
    g_string_truncate(run, 0);
}

/* Adds the longest plain run of each top-level branch. */
static void find_needles(GPtrArray *needles, const char *source, gboolean literal)
{
    PATTERN(unusual, "\\\\[^[:punct:] dDsSwWbBAzZtnr]|\\(\\?[a-z-]*x|\\(\\?#|\\(\\*|\\[:");
    g_autoptr(GString) run = g_string_new(NULL);
    g_autoptr(GString) longest = g_string_new(NULL);
    int depth = 0;
    for (const char *at = !literal && pattern_find(&unusual, source, NULL) ? "" : source; *at;
         at++) {
        gboolean escaped = !literal && at[0] == '\\' && (g_ascii_ispunct(at[1]) || at[1] == ' ');
        at += escaped;
        if (literal || escaped || !strchr("\\.^$|()[?*+{", *at)) {
            if (depth == 0 && (guchar)*at < 0x80)
                g_string_append_c(run, *at);
            else
                end_run(run, longest);
            continue;
        }
        if (strchr("?*{", *at) && run->len)
            g_string_truncate(run, run->len - 1);
        end_run(run, longest);
        depth += (*at == '(') - (*at == ')');
        if (*at == '|' && depth == 0) {
            g_ptr_array_add(needles, g_strdup(longest->str));
            g_string_truncate(longest, 0);
        } else if (*at == '[') {
            at = class_end(at);
        } else if (*at == '{') {
            at += strspn(at + 1, "0123456789,}");
        } else if (*at == '\\') {
            at++;
        }
    }
    end_run(run, longest);
    g_ptr_array_add(needles, g_strdup(longest->str));
}

KnownPattern *known_pattern_new(const char *source, gboolean literal, GError **error)
{
    /* .NET reads the hyphen of [\w-.] as itself, where PCRE2 sees a wrong range. */
    PATTERN(hyphen, "(?<!\\\\)(\\\\[dswDSW])-");
    g_autofree char *text =
        literal ? g_strdup(source) : pattern_replace(&hyphen, g_strdup(source), "$1\\-");
    guint32 options = PCRE2_CASELESS | PCRE2_AUTO_CALLOUT |
                      (literal ? PCRE2_LITERAL : PCRE2_DOTALL | PCRE2_ALT_BSUX);
    if (!g_str_is_ascii(text) || strstr(text, "\\u"))
        options |= PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
    else
        options |= literal ? 0 : PCRE2_NEVER_UTF;
    int problem = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, options, &problem, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[128];
        pcre2_get_error_message(problem, message, sizeof message);
        fail(error, ERROR_INPUT, "the pattern is wrong near character %zu: %s", offset,
             (char *)message);
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    KnownPattern *pattern = g_new(KnownPattern, 1);
    *pattern = (KnownPattern){code, g_ptr_array_new_with_free_func(g_free)};
    find_needles(pattern->needles, text, literal);
    return pattern;
}

void known_pattern_free(KnownPattern *pattern)
{
    pcre2_code_free(pattern->code);
    g_ptr_array_unref(pattern->needles);
    g_free(pattern);
}

const GPtrArray *known_pattern_needles(const KnownPattern *pattern)
{
    return pattern->needles;
}

/* PCRE2's own match limit starts afresh at each position of a line, so it bounds too little. */
static int count_step(pcre2_callout_block *callout, void *context)
{
    KnownMatcher *matcher = context;
    gint64 moved = (gint64)callout->current_position - (gint64)matcher->position;
    matcher->position = callout->current_position;
    matcher->steps -= 1 + ABS(moved) / BYTES_PER_STEP;
    return matcher->steps < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

KnownMatcher *known_matcher_new(void)
{
    KnownMatcher *matcher = g_new0(KnownMatcher, 1);
    matcher->data = pcre2_match_data_create(1, NULL);
    matcher->context = pcre2_match_context_create(NULL);
    matcher->stack = pcre2_jit_stack_create(JIT_STACK_BYTES, JIT_STACK_BYTES, NULL);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    pcre2_set_heap_limit(matcher->context, HEAP_LIMIT_KIB);
    pcre2_set_callout(matcher->context, count_step, matcher);
    return matcher;
}

void known_matcher_free(KnownMatcher *matcher)
{
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    g_free(matcher);
}

LineVerdict known_matcher_try(KnownMatcher *matcher, const KnownPattern *pattern, const char *line,
                              gsize length, gint64 *steps)
{
    matcher->steps = *steps;
    matcher->position = 0;
    int count =
        pcre2_match(pattern->code, (PCRE2_SPTR)line, length, 0, 0, matcher->data, matcher->context);
    *steps = MAX(matcher->steps, 0);
    if (count >= 0)
        return LINE_MATCHES;
    return count == PCRE2_ERROR_NOMATCH ? LINE_DIFFERS : LINE_TOO_COSTLY;
}
