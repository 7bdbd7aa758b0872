#include "extract/formats/prose.h"

#include "extract/clean.h"
#include "extract/names.h"
#include "extract/window.h"

PATTERN(not_said, "^>|\\b(?i:no|not|never|without"
                  "|avoids?|prevents?) (?:\\w+ ){0,2}(?:(?i:crash|segfault|assert|fail)|SIG)|[;{}]$"
                  "|^//");

static void read_kind(const char *line, Signature *signature)
{
    PATTERN(assertion, "\\b((?:assert|guarantee) ?(\\((?:[^()]++|(?2))*\\))"
                       "(?: failed(?:: [^\"`]+)?)?|ShouldNotReachHere\\(\\))");
    PATTERN(quoted, "\\b[Aa]ssertion fail(?:ed|ure): [`\"]?([^`\"]{16,})");
    PATTERN(asserted, "(?i)\\bassert(?:ion|s)?\\b");
    PATTERN(signal_name, "\\b(SIG(?:SEGV|BUS|ILL|FPE|ABRT|TRAP)|EXCEPTION_ACCESS_VIOLATION"
                         "|(?i:segfault|segmentation (?:fault|error)))");
    PATTERN(exception, "\\b((?:\\w+\\.)*[A-Z]\\w+(?:Exception|Error))\\b|\\b(NPE)\\b");
    Groups groups;
    if (pattern_find(&assertion, line, &groups) || pattern_find(&quoted, line, &groups))
        signature->message = group_text(&groups, 1);
    if (pattern_find(&signal_name, line, &groups) && !signature->message)
        signature->kind = name_signal(&groups, 1);
    else if (signature->message || pattern_find(&asserted, line, NULL))
        signature->kind = g_strdup("assert");
    else if (pattern_find(&exception, line, &groups))
        signature->kind = group_is_set(&groups, 1) ? group_text(&groups, 1)
                                                   : g_strdup("java.lang.NullPointerException");
}

/* No space may be matched, since raw text spells one in many ways. */
#define FAILING_WORDS                                                                              \
    "(?i:crash|segfault|segmentation|(?<!\\w)(?:abort|panic|assert|die[sd]\\b)"                    \
    "|guarantee(?= ?\\()|(?<=core )dump)"                                                          \
    "|SIG[A-Z]{3}|(?<!\\w)NPE\\b|\\wException\\b|ShouldNotReach"

const char *prose_skip_lines(const char *at, const char *end)
{
    PATTERN(failing_once_cleaned, FAILING_WORDS "|" CLEANED_FROM_WORDS);
    const char *clue = pattern_first_clue(&failing_once_cleaned, at, end);
    if (!clue)
        return end;
    const char *start = line_start(at, clue);
    while (start > at && clean_may_continue(start, line_after(start, end) - 1 - start))
        start = line_start(at, start - 1);
    return start;
}

Draft *prose_read(Lines *lines)
{
    PATTERN(failing, FAILING_WORDS);
    PATTERN(happened, "(?i)crash|\\bfail|\\bdie[sd]\\b|core dump|\\bkilled");
    PATTERN(site, "(?<![\\w/.-])([\\w/.-]+\\.(?:c|cc|cpp|h|hpp|rs|go))(?::| line )(\\d+)");
    PATTERN(native,
            "(?:\\b(?:in|at|from|inside|during|calling) "
            "|: )[`'\"]?((?:\\w+(?:<[^ ]*>)?::)+~?\\w+|[a-z]\\w*_\\w+(?= ?\\(\\)|[`'\"]|$))");
    PATTERN(managed, "\\b(?:in|at|from|inside|calling) [`'\"]?"
                     "((?:\\w+\\.)*[A-Z][\\w$]+[.#]"
                     "(?!(?:java|cs|cpp|exe|dll|xml|js|NET)\\b)[a-zA-Z_]\\w+)");
    const char *line = lines_get(lines, 0);
    if (!pattern_find(&failing, line, NULL) || pattern_find(&not_said, line, NULL))
        return NULL;
    g_autoptr(Draft) draft = draft_new("prose", NULL, RANK_PROSE);
    Signature *signature = draft->signature;
    read_kind(line, signature);
    Groups groups;
    if (pattern_find(&site, line, &groups))
        draft_set_site(draft, &groups, 1, 2);
    if (pattern_find(&native, line, &groups)) {
        draft_add_frame(draft, name_native(&groups, 1));
    } else if (pattern_find(&managed, line, &groups)) {
        char *name = group_text(&groups, 1);
        draft_add_frame(draft, g_strdelimit(name, "#", '.'));
    }
    gboolean located = signature->frames->len || signature->file;
    gboolean signalled = signature->kind && g_str_has_prefix(signature->kind, "SIG");
    if (!located && !((signalled || signature->message) && pattern_find(&happened, line, NULL)))
        return NULL;
    if (!signature->kind)
        signature->kind = g_strdup("failure");
    return g_steal_pointer(&draft);
}

#define NAME_START "(?<![\\w./:#-])"
#define NAME_END "(?![\\w/-]|[.:#]+\\w)"
#define NOT_A_FILE "(?!(?:java|kt|cs|cpp|cc|c|h|go|py|js|ts|sh|exe|dll|xml)\\b)"
#define FAILS "fail(?:s|ed|ing|ures?)?|tim(?:es|ed|ing) out"
#define FLAKY "flak(?:y|e[sy]?|iness)|intermittent(?:ly)?|sporadic(?:ally)?"

static char *test_named_in(const char *title)
{
    PATTERN(plainly_a_test, NAME_START "((?:\\w+\\.)*[A-Z]\\w*Tests?(?:[.#]|::)" NOT_A_FILE "\\w+"
                                       "|Test_?[A-Z]+[a-z]\\w*(?:/\\w+)*|test[A-Z]\\w+"
                                       "|(?:[\\w/]+\\.py::(?:\\w+::)?)?test_\\w+)" NAME_END);
    /* GoogleTest's names look like any method's, so the title must be about a test or say no more.
     */
    PATTERN(suite_and_name, NAME_START "([A-Z]\\w+\\.[A-Z]+[a-z]\\w*)" NAME_END);
    PATTERN(of_a_test, "(?i)\\b(?:g?test|" FLAKY ")\\b|^(?:failure in \\S+|\\S+ (?:is )?(?:" FAILS
                       ")(?: (?:on|in) CI)?)$");
    Groups groups;
    if (!pattern_find(&plainly_a_test, title, &groups) &&
        !(pattern_find(&of_a_test, title, NULL) && pattern_find(&suite_and_name, title, &groups)))
        return NULL;
    return g_strdelimit(group_text(&groups, 1), "#", '.');
}

Draft *prose_read_failing_test(Lines *lines)
{
    PATTERN(failing, "(?i)\\b(?:" FAILS "|" FLAKY ")\\b");
    const char *title = lines_get(lines, 0);
    if (!pattern_find(&failing, title, NULL) || pattern_find(&not_said, title, NULL))
        return NULL;
    char *test = test_named_in(title);
    if (!test)
        return NULL;
    Draft *draft = draft_new("prose", "failure", RANK_PROSE);
    draft->signature->class = CLASS_TEST;
    draft->signature->test = test;
    return draft;
}
