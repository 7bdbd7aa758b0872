/* The report being triaged, in the index's terms. */
#pragma once

#include "match/state.h"
#include "match/suggestions/places.h"
#include "model/timestamp.h"

enum { MAX_QUERY_FAILURES = 8, MAX_NUMBERS = 32, MAX_FORM_WORDS = 12 };

typedef struct {
    guint32 values[MAX_NUMBERS];
    guint count;
} Numbers;

static inline gboolean numbers_hold(const Numbers *numbers, guint32 number)
{
    return chosen_has((Chosen){numbers->values, numbers->count}, number);
}

/* Working memory, which no answer depends on. */
struct Scratch {
    Array *sums;    /* by record, from the last retrieval; zero but for those in `touched` */
    Array *touched; /* the first posting that reached each record */
    guint touched_count;
    Array *buckets;       /* guint16: the rough score of each of those */
    Array *place_of_name; /* guint16: 1 + its index in the shortlist */
};

typedef struct {
    Matcher *matcher;
    ReportKind kind;
    guint32 number; /* of its record, or 0 */
    Record own;     /* its `order` is 0 if the matcher does not know the report */
    guint32 tracker;
    guint32 author;
    char stranger[128]; /* the author's name, if `author` is PERSON_STRANGER */
    guint32 now;
    guint32 created;
    float log_size;

    guint term_count;
    guint32 keys[MAX_TERMS];
    guint32 entries[MAX_TERMS];
    float rarities[MAX_TERMS];
    guint8 rare[MAX_TERMS];
    guint16 places[1024]; /* a hash table from term number to 1 + index */
    guint8 filter[4096];  /* set for every term number in it, and a few others */
    float squares[VIEWS];
    guint title_terms;
    Sketch title;

    guint failure_count;
    HashedSignature failures[MAX_QUERY_FAILURES];
    guint32 anchors[MAX_QUERY_FAILURES][ANCHORS];

    guint place_count;
    Place places_named[MAX_PLACES];
    guint form_word_count;
    guint32 form_words[MAX_FORM_WORDS];

    Numbers references;
    Numbers claims;
    Numbers rejected;
    Numbers mentions;
} Query;

Scratch *scratch_new(void);
void scratch_free(Scratch *scratch);

void query_init(Query *query, Matcher *matcher, const char *id, GBytes *filing, gint64 created,
                gint64 now);

/* Whether a record is a report or change that came before the query's. */
static inline gboolean query_sees(const Query *query, guint32 record)
{
    const Record *other = record_at(query->matcher, record);
    if (!other->order || !query->own.order)
        return other->order != 0;
    if (other->created && query->own.created && other->created != query->own.created)
        return other->created < query->own.created;
    return other->order < query->own.order;
}

const char *query_name(const Query *query, Task task, guint32 name);
/* The query's entry for a term number, or 0. */
guint32 query_entry(const Query *query, guint32 term);
/* Whether one of the records is in the group of `record`. */
gboolean numbers_reach(const Matcher *matcher, const Numbers *records, guint32 record);

/* From a time until now, and 0 if either is unknown. */
static inline float query_days_since(const Query *query, guint32 time)
{
    return time && time < query->now ? (float)(query->now - time) / SECONDS_PER_DAY : 0;
}

typedef struct {
    float cosines[VIEWS];
    float own_title_covered;
    float other_title_covered;
    float own_text_covered;
    float shared_title_mass;
    float shared_mass;
    float rarest_shared;
    float rarest_shared_in_titles;
    float rarest_missing_from_title;
    guint shared_phrases;
    guint rare_terms_shared;
    guint rare_title_words; /* in both titles */

    /* The key of a rare identifier that both hold, one of them in its title. */
    guint32 rare_identifier;
} Overlap;

Overlap query_overlap(const Query *query, const Record *other);
/* The cosine of the whole texts alone. */
float query_cosine(const Query *query, const Record *other);
