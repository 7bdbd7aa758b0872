#include "reply/advice.h"

#include <string.h>

#include "extract/extract.h"
#include "match/remarks/statements.h"
#include "model/text.h"

#define HELP_LINE "help"

Advice *advice_new(void)
{
    Advice *advice = g_new0(Advice, 1);
    advice->triages = g_ptr_array_new_with_free_func((GDestroyNotify)triage_free);
    return advice;
}

void advice_free(Advice *advice)
{
    if (!advice)
        return;
    g_ptr_array_unref(advice->triages);
    g_free(advice->wanted_file);
    g_free(advice);
}

/* What people wrote on the report, as one text. */
static char *people_text(const Report *report)
{
    GString *text = g_string_new(report->title);
    g_string_append_printf(text, "\n%s", report->body ? report->body : "");
    for (guint i = 0; i < report->pieces->len; i++) {
        const Piece *piece = report->pieces->pdata[i];
        if (piece->body && !piece->attachment && !piece->bot &&
            !g_str_has_prefix(piece->body, "/crashmatch "))
            g_string_append_printf(text, "\n\n%s", piece->body);
    }
    return g_string_free(text, FALSE);
}

static gboolean links_address(const char *text, const char *url)
{
    g_autofree char *bare = g_strndup(url, strlen(url) - g_str_has_suffix(url, "/"));
    for (const char *at = text; *bare && (at = strstr(at, bare)); at++)
        if (!g_ascii_isalnum(at[strlen(bare)]))
            return TRUE;
    return FALSE;
}

static void trim_matches(GPtrArray *matches, const Report *report, ReportLookup lookup,
                         void *context)
{
    g_autofree char *text = report->kind == REPORT_BUILD ? g_strdup("") : people_text(report);
    g_autoptr(GPtrArray) given = references_in_text(report, text);
    guint builds = 0;
    for (guint i = 0; i < matches->len;) {
        const Match *match = matches->pdata[i];
        gboolean wanted = match->verdict != VERDICT_NONE && i < ADVICE_MAX_LINKS &&
                          !names_contain(given, match->id) &&
                          !decisions_reject(report->decisions, match->id) &&
                          g_strcmp0(report->duplicate_of, match->id) != 0;
        g_autoptr(Report) other = wanted ? lookup(match->id, context) : NULL;
        if (other && !(other->url && links_address(text, other->url)) &&
            (other->kind != REPORT_BUILD || builds++ == 0))
            i++;
        else
            g_ptr_array_remove_index(matches, i);
    }
}

/* Of many issues with one failure, a reader is sent to the one that stands for it. */
static void lead_with_own_issue(Triage *triage, const Report *report)
{
    const Failure *failure = triage->failures->len ? triage->failures->pdata[0] : NULL;
    const Match *first = triage->matches->len ? triage->matches->pdata[0] : NULL;
    if (!failure || !first || !first->same_failure || report->decisions->len)
        return;
    for (guint i = 1; i < triage->matches->len; i++) {
        const Match *match = triage->matches->pdata[i];
        if (match->same_failure && match->verdict >= first->verdict &&
            g_strcmp0(match->id, failure->issue) == 0)
            g_ptr_array_insert(triage->matches, 0, g_ptr_array_steal_index(triage->matches, i));
    }
}

static gboolean chosen_by_person(const GPtrArray *names, const GPtrArray *by_bot)
{
    for (guint i = 0; i < names->len; i++)
        if (!names_contain(by_bot, names->pdata[i]))
            return TRUE;
    return FALSE;
}

static void trim_suggestions(GPtrArray *suggestions, const GPtrArray *names,
                             const GPtrArray *by_bot)
{
    gboolean chosen = names && chosen_by_person(names, by_bot);
    for (guint i = suggestions->len; i-- > 0;)
        if (chosen || !((Suggestion *)suggestions->pdata[i])->shown)
            g_ptr_array_remove_index(suggestions, i);
}

void advice_trim(Advice *advice, const Report *report, ReportLookup lookup, void *context)
{
    for (guint i = 0; i < advice->triages->len; i++) {
        Triage *triage = advice->triages->pdata[i];
        lead_with_own_issue(triage, report);
        trim_matches(triage->matches, report, lookup, context);
        trim_suggestions(triage->suspects, NULL, NULL);
        trim_suggestions(triage->components, report->components, report->bot_components);
        trim_suggestions(triage->assignees, report->assignees, report->bot_assignees);
    }
}

Advice *advice_of_triage(Triage *triage, const Report *report, ReportLookup lookup, void *context)
{
    Advice *advice = advice_new();
    g_ptr_array_add(advice->triages, triage);
    if (report->kind == REPORT_ISSUE)
        advice->wanted_file = g_strdup(missing_crash_file(report));
    advice_trim(advice, report, lookup, context);
    return advice;
}

const char *advice_hint(const Advice *advice)
{
    const Triage *triage = advice->triages->len ? advice->triages->pdata[0] : NULL;
    for (guint i = 0; triage && i < triage->matches->len; i++)
        if (((const Match *)triage->matches->pdata[i])->verdict == VERDICT_DUPLICATE)
            return NULL;
    for (guint i = 0; triage && i < triage->signatures->len; i++)
        if (((const Signature *)triage->signatures->pdata[i])->hint)
            return ((const Signature *)triage->signatures->pdata[i])->hint;
    return NULL;
}

gboolean advice_is_empty(const Advice *advice, const Report *report)
{
    for (guint i = 0; i < advice->triages->len; i++) {
        const Triage *triage = advice->triages->pdata[i];
        if (triage->matches->len || triage->components->len || triage->assignees->len ||
            triage->suspects->len || (report->kind == REPORT_BUILD && triage->signatures->len))
            return FALSE;
    }
    return !advice->wanted_file && !advice->help && !advice_hint(advice);
}

static void describe_suggestions(GString *gist, const GPtrArray *suggestions)
{
    for (guint i = 0; i < suggestions->len; i++)
        g_string_append_printf(gist, "%s\t", ((Suggestion *)suggestions->pdata[i])->name);
    g_string_append_c(gist, '\n');
}

char *advice_digest(const Advice *advice)
{
    g_autoptr(GString) gist = g_string_new(advice->wanted_file);
    for (guint i = 0; i < advice->triages->len; i++) {
        const Triage *triage = advice->triages->pdata[i];
        for (guint j = 0; j < triage->matches->len; j++) {
            const Match *match = triage->matches->pdata[j];
            g_string_append_printf(gist, "%s %s\n", verdict_name(match->verdict), match->id);
        }
        describe_suggestions(gist, triage->components);
        describe_suggestions(gist, triage->assignees);
        if (triage->suspects->len)
            describe_suggestions(gist, triage->suspects);
    }
    g_string_append(gist, advice_hint(advice) ? advice_hint(advice) : "");
    g_string_append(gist, advice->help ? HELP_LINE : "");
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, gist->str, -1);
}

/* The wanted file's name, then a triage a line, and perhaps HELP_LINE. */
char *advice_serialise(const Advice *advice)
{
    GString *stored = g_string_new(advice->wanted_file);
    for (guint i = 0; i < advice->triages->len; i++) {
        g_autofree char *line = triage_serialise(advice->triages->pdata[i]);
        g_string_append_printf(stored, "\n%s", line);
    }
    g_string_append(stored, advice->help ? "\n" HELP_LINE : "");
    return g_string_free(stored, FALSE);
}

Advice *advice_deserialise(const char *stored)
{
    Advice *advice = advice_new();
    g_auto(GStrv) lines = g_strsplit(stored ? stored : "", "\n", -1);
    if (!lines[0])
        return advice;
    advice->wanted_file = *lines[0] ? g_strdup(lines[0]) : NULL;
    for (char **line = lines + 1; *line; line++) {
        advice->help |= g_str_equal(*line, HELP_LINE);
        Triage *triage = triage_deserialise(*line);
        if (triage)
            g_ptr_array_add(advice->triages, triage);
    }
    return advice;
}
