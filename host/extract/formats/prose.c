#include "extract/formats/prose.h"

#include "extract/names.h"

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

Draft *prose_read(Lines *lines)
{
    PATTERN(failing,
            "(?i:crash|segfault|segmentation|\\babort|\\bpanic|\\bassert|guarantee ?\\("
            "|\\bdie[sd]\\b|core dump)|SIG[A-Z]{3}|\\bNPE\\b|\\wException\\b|ShouldNotReach");
    PATTERN(happened, "(?i)crash|\\bfail|\\bdie[sd]\\b|core dump|\\bkilled");
    PATTERN(not_said,
            "^>|\\b(?i:no|not|never|without"
            "|avoids?|prevents?) (?:\\w+ ){0,2}(?:(?i:crash|segfault|assert|fail)|SIG)|[;{}]$"
            "|^//");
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
