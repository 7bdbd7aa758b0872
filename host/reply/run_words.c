#include "reply/run_words.h"

#include <math.h>

#include "model/reason.h"

enum { LEAST_RUNS_FOR_PERCENT = 20 };

static int percent(double share)
{
    return CLAMP((int)lround(share * 100), 1, 99);
}

void write_commits(Writer *writer, const char *commits)
{
    g_autoptr(GRegex) hash = g_regex_new("\\b([0-9a-f]{7})[0-9a-f]{33,}\\b", G_REGEX_RAW, 0, NULL);
    g_autofree char *shortened = g_regex_replace(hash, commits, -1, 0, "\\1", 0, NULL);
    write_code(writer, shortened);
}

void write_rate(Writer *writer, const Failure *failure)
{
    if (failure->runs < LEAST_RUNS_FOR_PERCENT || failure->failed_runs == failure->runs)
        write_words(writer, "in %d of %d runs", failure->failed_runs, failure->runs);
    else
        write_words(writer, "in %d%% of runs",
                    percent((double)failure->failed_runs / failure->runs));
}

void write_names(Writer *writer, const GPtrArray *names, guint most)
{
    for (guint i = 0; i < MIN(names->len, most); i++) {
        write_words(writer, "%s", i ? ", " : "");
        write_code(writer, names->pdata[i]);
    }
    if (names->len > most)
        write_words(writer, " and %u more", names->len - most);
}

void write_reference(Writer *writer, const Venue *venue, const char *id)
{
    g_autoptr(Report) other = venue->lookup(id, venue->lookup_context);
    if (other)
        write_report_link(writer, venue, other);
    else
        write_words(writer, "a report that is gone");
}

static void write_reason_part(ReasonPart part, const char *text, void *writer)
{
    if (part == REASON_WORDS)
        write_words(writer, "%s", text);
    else
        write_code(writer, text);
}

void write_suspects(Writer *writer, const Venue *venue, const GPtrArray *suspects)
{
    for (guint i = 0; i < suspects->len; i++) {
        const Suggestion *suspect = suspects->pdata[i];
        g_autoptr(Report) change =
            suspect->shown ? venue->lookup(suspect->name, venue->lookup_context) : NULL;
        if (!change)
            continue;
        write_words(writer, "\n");
        write_heading(writer, "Suspect change");
        write_report_link(writer, venue, change);
        write_words(writer, " ");
        write_prose(writer, change->title);
        write_words(writer, " (%d%%)", percent(suspect->probability));
        for (guint j = 0; j < suspect->reasons->len; j++) {
            write_words(writer, j ? ", and " : ". It ");
            reason_visit(suspect->reasons->pdata[j], write_reason_part, writer);
        }
        write_words(writer, ".\n");
    }
}

void write_shown(Writer *writer, const char *heading, const GPtrArray *suggestions)
{
    guint written = 0;
    for (guint i = 0; i < suggestions->len; i++) {
        const Suggestion *suggestion = suggestions->pdata[i];
        if (!suggestion->shown)
            continue;
        write_words(writer, written ? "; " : "\n");
        if (!written++)
            write_heading(writer, heading);
        write_code(writer, suggestion->name);
        if (!suggestion->unmeasured)
            write_words(writer, " (%d%%)", percent(suggestion->probability));
        if (!suggestion->reasons->len)
            continue;
        write_words(writer, ": ");
        reason_visit(suggestion->reasons->pdata[0], write_reason_part, writer);
    }
    write_words(writer, "%s", written ? ".\n" : "");
}
