/* The components or people that a query may go to, and the features of each. */
#pragma once

#include "match/duplicates/pairs.h"

enum { MAX_CANDIDATES = 256, KEPT_CANDIDATES = 32, RECENT_OUTCOMES = 50, CLOSEST_OUTCOMES = 5 };

/* The closest records that speak for a candidate in one way. */
typedef struct {
    guint32 records[2];
} Witnesses;

typedef struct {
    guint32 name;
    guint32 name_term; /* the rarest word of a component's name */
    float promise;     /* a first guess, which decides whether it is worth scoring */
    float features[CHOICE_FEATURE_COUNT];

    Witnesses chosen_for;
    Witnesses changes;
    Witnesses comments;
    guint32 referenced;
    guint32 reporters_report;
    guint among_closest;
    guint among_recent;
    guint for_other_reporters; /* similar reports that it was chosen for and did not file */
} Candidate;

typedef struct {
    const Query *query;
    Task task;
    Candidate candidates[MAX_CANDIDATES];
    guint count;
    guint closest; /* what `among_closest` is out of */
    guint recent;
    float closest_cosine;
    float classifier_best;
    float reporter_history;
    float neighbours_take_own;
    float text_takes_own;
    float takes_own; /* how often the project assigns a report to its reporter */
    Candidate spare; /* takes what is said of names that do not fit */
} Ballot;

/* For people, `leaning` is read; for components it is set. */
void ballot_fill(Ballot *ballot, const Query *query, Task task, Neighbourhood *found,
                 Leaning *leaning);

/* The rest is for the parts of ballot_fill. */
Candidate *ballot_candidate(Ballot *ballot, guint32 name);
/* Puts the newest of a list that the query may see in `records`, and returns how many. */
guint ballot_list_records(const Ballot *ballot, const List *list, guint most,
                          const Record **records);

/* NULL if the query may not see it. */
static inline const Record *ballot_record_at(const Ballot *ballot, const List *list, guint age)
{
    guint32 number = recent_at(ballot->query->matcher, list, age);
    return query_sees(ballot->query, number) ? record_at(ballot->query->matcher, number) : NULL;
}

/* Whether a record's outcome is a vote. */
static inline gboolean ballot_admits(const Ballot *ballot, const Record *record)
{
    return record->project == ballot->query->tracker &&
           record_chosen(ballot->query->matcher, record, ballot->task).count;
}

static inline void ballot_divide(Ballot *ballot, guint feature, float total)
{
    for (guint i = 0; i < ballot->count; i++)
        ballot->candidates[i].features[feature] /= total;
}

void ballot_add_words(Ballot *ballot);
void ballot_add_reporter(Ballot *ballot);
void ballot_describe_person(const Ballot *ballot, Candidate *candidate);
void ballot_add_neighbours(Ballot *ballot, Neighbourhood *found);
void ballot_add_changes(Ballot *ballot, Neighbourhood *found);
