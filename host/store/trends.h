/* How often and where each failure is seen, in public and private reports alike. A `project` may be
 * NULL for all. The caller owns the results. */
#pragma once

#include "store/search_words.h"

/* A breakdown covers this many of a failure's newest occurrences. */
enum { BREAKDOWN_OCCURRENCES = 2000 };

/* A NULL field lets everything through. */
typedef struct {
    const char *project;
    const char *class;
    const char *state; /* a FailureState's name, or "unowned" for any with no open issue */
    const char *mark;  /* "flaky" or "muted". Muted ones are otherwise left out, but of a search */
    const WordKeys *words;         /* one of a failure's occurrences must have one */
    const WordKeys *words_by_text; /* some of those */
    gint64 since, lately, until;
} TrendsFilter;

typedef struct {
    char *id;
    int total;
    int recent; /* from `since` up to `until` */
    int late;   /* from `lately` up to `until` */
    gint64 first_seen, last_seen;
    gboolean by_text; /* it has only those `words` that are in `words_by_text` */
} FailureCounts;

/* Counts an occurrence in the filter's period. The oldest must come first. */
void failure_counts_add(FailureCounts *counts, gint64 time, const TrendsFilter *filter);
/* A list of FailureCounts. Unless `words` is given, generic failures are left out, and those that
 * only ever follow another in their text. */
GArray *trends_count_failures(Store *store, const TrendsFilter *filter);
/* The times of a failure's occurrences, the oldest first, as gint64. `elsewhere` says whether the
 * failure is in more than one project. */
GArray *trends_times(Store *store, const char *failure, const char *project, gboolean *elsewhere);

typedef enum { BY_PROJECT, BY_PLATFORM, BY_MACHINE, BY_JOB } Breakdown;
/* The commonest names, each with its count, its share, and the number of `names` in all. */
json_t *trends_breakdown(Store *store, const char *failure, const char *project, Breakdown by,
                         int most);
/* The machines that have shown it most since a time, each with its `count` and the number of
 * `names`. */
json_t *trends_machines(Store *store, const char *failure, const char *project, gint64 since,
                        int most);
/* The newest first. */
json_t *trends_occurrences(Store *store, const char *failure, const char *project, int offset,
                           int most);
/* The id of the oldest or newest stored report that has the failure, or NULL. */
char *trends_first_report(Store *store, const char *failure);
char *trends_last_report(Store *store, const char *failure);
/* The fingerprint under which the report has the failure, or NULL. */
char *trends_fingerprint_in(Store *store, const char *failure, const char *report);
/* The id of the failure that the report has under the fingerprint, or NULL. */
char *trends_failure_in(Store *store, const char *report, const char *fingerprint);
/* The ids of the issues that show the failure, the oldest first. */
GPtrArray *trends_issues(Store *store, const char *failure, int most);
