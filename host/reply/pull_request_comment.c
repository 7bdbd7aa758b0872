#include "reply/pull_request_comment.h"

#include "model/text.h"
#include "reply/run_words.h"

enum { MOST_ROWS = 12, MOST_JOBS = 3 };

/* One failure with one blame, and the jobs that had it. */
typedef struct {
    const Failure *failure; /* NULL where no cause was found */
    const Report *run;      /* the first */
    GPtrArray *jobs;
} Row;

static Blame blame_of(const Failure *failure)
{
    return failure && failure->blame != BLAME_NONE ? failure->blame : BLAME_NEW;
}

static void row_clear(void *row)
{
    g_ptr_array_unref(((Row *)row)->jobs);
}

static void add_to_row(GArray *rows, GHashTable *places, const Failure *failure, const Report *run)
{
    char *key = failure && failure->id ? g_strdup_printf("%d %s", blame_of(failure), failure->id)
                                       : g_strdup_printf("alone %u", rows->len);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
    if (!place)
        place = g_array_append_val(rows, ((Row){failure, run, names_new()}))->len;
    g_hash_table_insert(places, key, GUINT_TO_POINTER(place));
    if (run->job)
        names_add(g_array_index(rows, Row, place - 1).jobs, run->job);
}

/* What the author must look at comes first, and what needs only a rerun last. */
static int urgency(const Row *row)
{
    Blame blame = blame_of(row->failure);
    return blame == BLAME_NEW ? 2 + (row->failure != NULL) : blame != BLAME_INFRASTRUCTURE;
}

static int compare_urgency(const void *first, const void *second)
{
    return urgency(second) - urgency(first);
}

/* Returns the number of jobs with something new. */
static guint gather_rows(GArray *rows, const JobResults *results)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint new_jobs = 0;
    for (guint i = 0; i < results->runs->len; i++) {
        const GPtrArray *failures = ((const Triage *)results->triages->pdata[i])->failures;
        gboolean is_new = failures->len == 0;
        if (is_new)
            add_to_row(rows, places, NULL, results->runs->pdata[i]);
        for (guint j = 0; j < failures->len; j++) {
            add_to_row(rows, places, failures->pdata[j], results->runs->pdata[i]);
            is_new |= blame_of(failures->pdata[j]) == BLAME_NEW;
        }
        new_jobs += is_new;
    }
    g_array_sort(rows, compare_urgency);
    return new_jobs;
}

static void write_base(Writer *writer, const Report *run)
{
    if (run->branch)
        write_code(writer, run->branch);
    else
        write_words(writer, "the base branch");
}

static void write_new(Writer *writer, const Venue *venue, const Row *row)
{
    const Failure *failure = row->failure;
    if (!failure || !failure->clean_runs) {
        write_words(writer, "**New**");
    } else {
        if (failure->clean_runs == 1)
            write_words(writer, "**New:** not in the last run on ");
        else
            write_words(writer, "**New:** not in the last %d runs on ", failure->clean_runs);
        write_base(writer, row->run);
    }
    if (failure && failure->issue) {
        write_words(writer, ". See also ");
        write_reference(writer, venue, failure->issue);
    }
}

static void write_blame(Writer *writer, const Venue *venue, const Row *row)
{
    const Failure *failure = row->failure;
    switch (blame_of(failure)) {
    case BLAME_INFRASTRUCTURE:
        write_words(writer, "Infrastructure: rerun it");
        return;
    case BLAME_KNOWN:
        write_words(writer, "Known: ");
        write_reference(writer, venue, failure->issue);
        break;
    case BLAME_ON_BASE:
        write_words(writer, "Also fails on ");
        write_base(writer, row->run);
        break;
    case BLAME_FLAKY:
        write_words(writer, "Flaky");
        break;
    default:
        write_new(writer, venue, row);
        return;
    }
    if (failure->flaky && failure->runs) {
        write_words(writer, ", ");
        write_rate(writer, failure);
    }
    /* Only a build's first compile error is read. */
    if (failure->class == CLASS_BUILD)
        write_words(writer, ". It may hide errors of this change");
}

static void write_row(Writer *writer, const Venue *venue, const Row *row)
{
    write_words(writer, "| ");
    if (row->failure)
        write_code(writer, row->failure->summary);
    else
        write_words(writer, "No cause was found");
    if (row->run->url) {
        write_words(writer, " (");
        write_link(writer, "log", row->run->url);
        write_words(writer, ")");
    }
    write_words(writer, " | ");
    write_names(writer, row->jobs, MOST_JOBS);
    write_words(writer, " | ");
    write_blame(writer, venue, row);
    write_words(writer, " |\n");
}

static void write_count(Writer *writer, guint new_jobs, guint failed_jobs)
{
    if (failed_jobs == 1)
        write_words(writer, "The failed job %s new", new_jobs ? "looks" : "does not look");
    else if (new_jobs == 0)
        write_words(writer, "None of the %u failed jobs looks new", failed_jobs);
    else
        write_words(writer, "%u of %u failed jobs look%s new", new_jobs, failed_jobs,
                    new_jobs == 1 ? "s" : "");
    write_words(writer, " in this pull request");
}

static void write_table(Writer *writer, const Venue *venue, const GArray *rows)
{
    write_words(writer, "\n| Failure | Jobs | |\n|---|---|---|\n");
    for (guint i = 0; i < MIN(rows->len, MOST_ROWS); i++)
        write_row(writer, venue, &g_array_index(rows, Row, i));
    guint new_rows = 0;
    for (guint i = MOST_ROWS; i < rows->len; i++)
        new_rows += blame_of(g_array_index(rows, Row, i).failure) == BLAME_NEW;
    if (rows->len > MOST_ROWS)
        write_words(writer, "\nAnd %u more, of which %u new.\n", rows->len - MOST_ROWS, new_rows);
}

/* It counts no passed jobs, so that a large matrix does not edit it once for each. */
void write_pull_request_comment(Writer *writer, const Venue *venue, const JobResults *results)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_array_set_clear_func(rows, row_clear);
    guint new_jobs = gather_rows(rows, results);
    write_words(writer, "%s\n**", markup_marker(writer->markup));
    if (rows->len)
        write_count(writer, new_jobs, results->runs->len);
    else
        write_words(writer, results->awaited->len
                                ? "No failure so far"
                                : "All green: every job that has finished has passed");
    write_words(writer, "**");
    if (results->commit) {
        write_words(writer, " (");
        write_commits(writer, results->commit);
        write_words(writer, ")");
    }
    write_words(writer, "\n");
    if (rows->len)
        write_table(writer, venue, rows);
    if (results->awaited->len) {
        write_words(writer, "\n");
        write_names(writer, results->awaited, MOST_JOBS);
        write_words(writer, " failed on an earlier commit, and %s no result on this one.\n",
                    results->awaited->len == 1 ? "has" : "have");
    }
}
