/* The failures that the bot has filed, or means to. A row is what keeps it from filing one twice.
 */
#pragma once

#include "store/store.h"

/* How a topic begins. */
#define FAILURE_TOPIC "failure "
#define BURST_TOPIC "burst "

typedef struct {
    char *failure;
    Audience audience; /* whose id that is */
    char *project;
    char *source;  /* of the builds, whose options apply */
    char *tracker; /* the source that files */
    gboolean dry;  /* it was only printed */
    gboolean requested;
    gint64 noticed_at;
    gint64 due_at; /* when to look at it again, until it is decided */
    gint64 decided_at;
    char *topic; /* names its issue, which a burst of failures shares; NULL until it is decided */
    char *issue;
} Filing;

void filing_free(Filing *filing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filing, filing_free)

static inline gboolean filing_is_of_burst(const Filing *filing)
{
    return g_str_has_prefix(filing->topic, BURST_TOPIC);
}

/* The caller frees a filing, and unrefs a list. Lists have the first noticed first. */
GPtrArray *filings_of_topic(Store *store, const char *project, const char *topic);
/* The one that stands for the failure in `project`, under any id that it has had: of several, the
 * furthest along. A private filing in another project does not count for the public. */
Filing *filings_find(Store *store, Audience audience, const char *failure, const char *project);
/* All that are undecided in one project, of which one is due. */
GPtrArray *filings_waiting(Store *store, gint64 now);
/* One of the failures that were given a shared issue since that time, or NULL. */
Filing *filings_shared_since(Store *store, const char *project, gint64 time);

void filings_put(Store *store, const Filing *filing);
void filings_remove(Store *store, const Filing *filing);
/* Their items in the outbox follow. */
void filings_rename_project(Store *store, const char *project, const char *to);
/* Forgets what the tracker did not file under its other mode: dry runs, or an outbox now cleared.
 */
void filings_change_mode(Store *store, const char *tracker, gboolean posting);

/* An export's line for a report also holds the `filings` of its failures that have their issue. */
void filings_write_key(Store *store, const char *report, json_t *line);
gboolean filings_read_key(Store *store, const json_t *line, GError **error);

/* The issues that the bot chose to file since that time. */
gint64 filings_count_issues(Store *store, const char *project, gint64 since);
/* The failures of the project's branches that have no issue, and began between those times. */
gint64 filings_count_candidates(Store *store, const Filing *like, gint64 from, gint64 to);
