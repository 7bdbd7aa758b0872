/* The components or people that a query may go to, and the features of each. */
#pragma once

#include "match/duplicates/pairs.h"

enum { MAX_CANDIDATES = 256, KEPT_CANDIDATES = 32, RECENT_OUTCOMES = 50, CLOSEST_OUTCOMES = 5 };

/* The closest records that speak for a candidate in one way. */
typedef struct {
    guint32 records[2];
} Witnesses;

/* A change to a place that the failure names, or the issue that such a change fixed. */
typedef struct {
    guint32 record;
    PlaceKind kind;
} CodeWitness;

typedef struct {
    guint32 name;
    guint32 name_term; /* the rarest word of a component's name */
    float promise;     /* a first guess, which decides whether it is worth scoring */
    float features[CHOICE_FEATURE_COUNT];

    Witnesses chosen_for;
    Witnesses changes;
    Witnesses comments;
    float code_share; /* of the changes to the failure's places */
    CodeWitness code_witness;
    float same_failure; /* how surely `fixed_same`, which they fixed, had this failure */
    guint32 fixed_same;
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
    guint16 *places; /* by name: 1 + its index among the candidates */
    guint closest;   /* what `among_closest` is out of */
    guint recent;
    float closest_cosine;
    float classifier_best;
    float reporter_history;
    float neighbours_take_own;
    float text_takes_own;
    float takes_own; /* how often the project assigns a report to its reporter */
    Candidate spare; /* takes what is said of names that do not fit */
} Shortlist;

/* For people, `leaning` is read; for components it is set. */
void shortlist_fill(Shortlist *shortlist, const Query *query, Task task, Neighbourhood *found,
                    Leaning *leaning);

/* The rest is for the parts of shortlist_fill. */
Candidate *shortlist_enrol(Shortlist *shortlist, guint32 name);

static inline Candidate *shortlist_candidate(Shortlist *shortlist, guint32 name)
{
    guint place = shortlist->places[name];
    return place ? &shortlist->candidates[place - 1] : shortlist_enrol(shortlist, name);
}

/* Puts the newest of a list that the query may see in `records`, and returns how many. */
guint shortlist_list_records(const Shortlist *shortlist, const List *list, guint most,
                             const Record **records);

/* NULL if the query may not see it. */
static inline const Record *shortlist_record_at(const Shortlist *shortlist, const List *list,
                                                guint age)
{
    guint32 number = recent_at(shortlist->query->matcher, list, age);
    return query_sees(shortlist->query, number) ? record_at(shortlist->query->matcher, number)
                                                : NULL;
}

/* Whether a record's outcome is a vote. */
static inline gboolean shortlist_admits(const Shortlist *shortlist, const Record *record)
{
    return record->project == shortlist->query->tracker &&
           record_chosen(shortlist->query->matcher, record, shortlist->task).count;
}

static inline gboolean record_was_fixed(const Record *record)
{
    return record->closed && record->resolution == RESOLVED_FIXED && !record->original;
}

static inline void shortlist_divide(Shortlist *shortlist, guint feature, float total)
{
    for (guint i = 0; i < shortlist->count; i++)
        shortlist->candidates[i].features[feature] /= total;
}

void shortlist_add_words(Shortlist *shortlist);
void shortlist_add_reporter(Shortlist *shortlist);
void shortlist_describe_person(const Shortlist *shortlist, Candidate *candidate);
void shortlist_add_neighbours(Shortlist *shortlist, Neighbourhood *found);
void shortlist_add_changes(Shortlist *shortlist, Neighbourhood *found);
