#include "match/duplicates/sightings.h"

#include "match/failures/findings.h"
#include "match/failures/issues.h"

enum { OCCURRENCES_READ = 32, ISSUES_OF_A_FAILURE = 4, REPORTS_OF_A_FAILURE = 3 };

static void add_once(Numbers *numbers, guint32 value, guint most)
{
    if (value && numbers->count < MIN(most, MAX_NUMBERS) && !numbers_hold(numbers, value))
        numbers->values[numbers->count++] = value;
}

static gboolean is_newer(const Record *first, const Record *second)
{
    return first->created != second->created ? first->created > second->created
                                             : first->order > second->order;
}

/* Reads back from an occurrence. Returns the newest build that it meets, or `build` if newer. */
static guint32 read_occurrences(const Query *query, guint32 number, guint32 build,
                                Sightings *sightings)
{
    const Matcher *matcher = query->matcher;
    guint most = sightings->reports.count + REPORTS_OF_A_FAILURE;
    for (guint read = 0; number && read < OCCURRENCES_READ; read++) {
        const Occurrence *occurrence = occurrence_at(&matcher->catalogue, number);
        const Record *record = record_at(matcher, occurrence->record);
        number = occurrence->older;
        if (!query_sees(query, occurrence->record) ||
            numbers_hold(&query->rejected, occurrence->record))
            continue;
        if (record->kind != REPORT_BUILD)
            add_once(&sightings->reports, occurrence->record, most);
        else if (is_newer(record, record_at(matcher, build)))
            build = occurrence->record;
    }
    return build;
}

/* A report that is known already has earlier sightings behind its own occurrence. */
static void add_failure(const Query *query, guint32 failure, guint32 fingerprint,
                        Sightings *sightings)
{
    const Catalogue *catalogue = &query->matcher->catalogue;
    guint32 issues[MAX_FAILURE_ISSUES];
    guint count = failure_issues(query->matcher, failure, query->number, issues);
    for (guint i = 0; i < MIN(count, ISSUES_OF_A_FAILURE); i++)
        add_once(&sightings->issues, issues[i], MAX_NUMBERS);
    guint32 own = occurrence_in(query->matcher, query->number, fingerprint);
    guint32 build = read_occurrences(query, own, 0, sightings);
    for (guint32 each = failure; each; each = cluster_at(catalogue, each)->next_merged)
        build = read_occurrences(query, cluster_at(catalogue, each)->newest, build, sightings);
    add_once(&sightings->builds, build, MAX_SIGHTED_BUILDS);
}

Sightings sightings_of(const Query *query)
{
    Sightings sightings = {0};
    for (guint i = 0; i < query->failure_count; i++) {
        const HashedSignature *signature = &query->failures[i];
        guint32 failure = signature->generic
                              ? 0
                              : failure_for(query->matcher, query->number, signature, query->kind);
        if (!failure || numbers_hold(&sightings.failures, failure))
            continue;
        add_once(&sightings.failures, failure, MAX_NUMBERS);
        add_failure(query, failure, signature->fingerprint, &sightings);
    }
    return sightings;
}

gboolean sightings_include(const Sightings *sightings, const Matcher *matcher, guint32 record)
{
    for (guint i = 0; i < sightings->failures.count; i++)
        if (report_has_failure(&matcher->catalogue, record, sightings->failures.values[i]))
            return TRUE;
    return numbers_hold(&sightings->issues, record);
}
