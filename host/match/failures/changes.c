#include "match/failures/news.h"
#include "match/failures/standing.h"

enum { LINKED_REPORTS_LOGGED = 64 };

/* The log's first word holds how many changes are forgotten, and its second how many have been
 * visited. A change is a cluster's number, or an occurrence's with this bit. */
enum { FORGOTTEN, VISITED, FIRST_CHANGE };
#define OCCURRENCE_BIT (1U << 31)

static guint32 *log_words(const Matcher *matcher)
{
    Array *log = matcher->catalogue.changes;
    if (log->len < FIRST_CHANGE)
        array_resize(log, FIRST_CHANGE);
    return (guint32 *)log->data;
}

static void append(Matcher *matcher, guint32 change)
{
    log_words(matcher);
    array_append(matcher->catalogue.changes, &change, 1);
}

void log_occurrence(Matcher *matcher, guint32 occurrence)
{
    append(matcher, occurrence | OCCURRENCE_BIT);
}

/* Only a cluster's last entry is visited, when all of its members have been placed. */
void log_cluster(Matcher *matcher, guint32 number)
{
    if (!number)
        return;
    append(matcher, number);
    cluster_at(&matcher->catalogue, number)->logged = matcher->catalogue.changes->len - 1;
}

void log_members(Matcher *matcher, guint32 cluster)
{
    const Catalogue *catalogue = &matcher->catalogue;
    for (guint32 each = cluster_at(catalogue, cluster)->oldest; each;
         each = occurrence_at(catalogue, each)->newer)
        log_occurrence(matcher, each);
    log_cluster(matcher, cluster);
}

void log_report(Matcher *matcher, guint32 record)
{
    const Catalogue *catalogue = &matcher->catalogue;
    guint32 member = record;
    for (guint i = 0; i < MIN(group_size(matcher, record), LINKED_REPORTS_LOGGED); i++) {
        for (guint32 each = entry_of(catalogue, member).occurrences; each;
             each = occurrence_at(catalogue, each)->next)
            log_cluster(matcher, occurrence_at(catalogue, each)->cluster);
        member = record_at(matcher, member)->next;
    }
}

guint32 fingerprint_hash(const char *fingerprint)
{
    return hash_name(fingerprint);
}

void matcher_recall_ids(Matcher *matcher, FailureIdLookup recall, void *context)
{
    matcher->catalogue.recall = recall;
    matcher->catalogue.recall_context = context;
}

static void visit_occurrence(const Matcher *matcher, guint32 number, const ChangeVisitor *visitor)
{
    const Catalogue *catalogue = &matcher->catalogue;
    const Occurrence *occurrence = occurrence_at(catalogue, number);
    if (occurrence->cluster)
        visitor->placed(record_id(matcher, occurrence->record),
                        signature_at(matcher, occurrence->signature)->fingerprint,
                        failure_id(matcher, failure_of_occurrence(catalogue, number)),
                        visitor->context);
}

static void visit_cluster(const Matcher *matcher, guint32 number, const ChangeVisitor *visitor)
{
    g_autoptr(Failure) failure =
        failure_standing(matcher, failure_of_cluster(&matcher->catalogue, number), 0);
    visitor->changed(failure, visitor->context);
}

guint matcher_visit_changes(Matcher *matcher, guint most, const ChangeVisitor *visitor)
{
    guint32 *log = log_words(matcher);
    guint count = MIN(most, matcher->catalogue.changes->len - FIRST_CHANGE - log[VISITED]);
    log[VISITED] += count;
    for (guint i = log[VISITED] - count; i < log[VISITED]; i++) {
        guint32 change = log[FIRST_CHANGE + i];
        if (change & OCCURRENCE_BIT)
            visit_occurrence(matcher, change & ~OCCURRENCE_BIT, visitor);
        else if (cluster_at(&matcher->catalogue, change)->logged == FIRST_CHANGE + i)
            visit_cluster(matcher, change, visitor);
    }
    return count;
}

void matcher_confirm_changes(Matcher *matcher, gboolean stored)
{
    guint32 *log = log_words(matcher);
    log[FORGOTTEN] = log[VISITED] = log[stored ? VISITED : FORGOTTEN];
    if (log[FORGOTTEN] && FIRST_CHANGE + log[FORGOTTEN] == matcher->catalogue.changes->len) {
        array_release(matcher->catalogue.changes);
        log_words(matcher);
    }
}
