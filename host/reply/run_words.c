#include "reply/run_words.h"

#include "reply/citing.h"

enum { LEAST_RUNS_FOR_PERCENT = 20 };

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
                    shown_percent((double)failure->failed_runs / failure->runs));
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
