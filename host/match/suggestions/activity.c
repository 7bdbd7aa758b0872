/* What a person has lately been doing, in any project, and how like the query it is. */
#include <math.h>

#include "match/suggestions/project_rules.h"
#include "match/suggestions/shortlist.h"

enum { ASSIGNMENTS_READ = 8, RECORDS_READ = 32, LONGEST_TENURE_DAYS = 720 };

/* When they were last given a report, and how often it is someone else's. */
static void describe_assignments(const Shortlist *shortlist, const Person *person,
                                 Candidate *candidate)
{
    float *row = candidate->features;
    for (guint age = 0; age < recent_count(&person->assigned, ASSIGNMENTS_READ); age++) {
        const Record *record = shortlist_record_at(shortlist, &person->assigned, age);
        if (!record)
            continue;
        float freshness = 1 / (1 + query_days_since(shortlist->query, record->created) / 30);
        row[CHOICE_last_assigned] = MAX(row[CHOICE_last_assigned], freshness);
        row[CHOICE_takes_others] +=
            record->author != candidate->name ? freshness / ASSIGNMENTS_READ : 0;
        row[CHOICE_open_work] += record->closed ? 0 : 1.0F / ASSIGNMENTS_READ;
    }
}

typedef struct {
    float typical;
    float closest;
} Affinity;

static Affinity affinity_to(const Query *query, const List *records)
{
    guint count = recent_count(records, RECORDS_READ);
    float sum = 0;
    float closest = 0;
    for (guint age = 0; age < count; age++) {
        float score = retrieval_score(query, recent_at(query->matcher, records, age));
        sum += score;
        closest = MAX(closest, score);
    }
    return (Affinity){logf(sum / (float)(count + 2) + 0.002F), sqrtf(closest)};
}

void shortlist_describe_person(const Shortlist *shortlist, Candidate *candidate)
{
    const Query *query = shortlist->query;
    const Person *person = person_at(query->matcher, candidate->name);
    float *row = candidate->features;
    describe_assignments(shortlist, person, candidate);
    Affinity work = affinity_to(query, &person->assigned);
    row[CHOICE_like_own_work] = work.typical;
    row[CHOICE_closest_own_work] = work.closest;
    Affinity discussions = affinity_to(query, &person->discussed);
    row[CHOICE_like_discussed] = discussions.typical;
    row[CHOICE_closest_discussed] = discussions.closest;
    row[CHOICE_like_filed] = affinity_to(query, &person->reports).typical;
    row[CHOICE_reporter_discussed] = sqrtf(row[CHOICE_reporter_discussed]);
    row[CHOICE_busyness] = logf(1 + person_busyness(person, query->now));
    row[CHOICE_idle_for] = logf(1 + query_days_since(query, person->active));
    row[CHOICE_tenure] =
        logf(1 + MIN(query_days_since(query, person->arrived), LONGEST_TENURE_DAYS) / 30);
    row[CHOICE_times_assigned] = logf(1 + (float)MIN(person->assigned.count, 100));
}
