/* The reports that may be duplicates of a query, and the features of each. */
#pragma once

#include "match/duplicates/likeness.h"
#include "match/duplicates/sightings.h"
#include "match/index/retrieve.h"
#include "match/scoring/feature_list.h"

enum { NEAREST_PAIRS = 48, MAX_PAIRS = NEAREST_PAIRS + MAX_NUMBERS };

typedef struct {
    Neighbour neighbour;
    guint32 group;
    Overlap overlap;
    Likeness likeness;
    gboolean same_failure; /* it has one of the query's failures, or is the issue for one */
    float features[PAIR_FEATURE_COUNT];
} Pair;

typedef struct {
    Pair items[MAX_PAIRS];
    guint count;
    Sightings sightings;
    guint same_failure_groups; /* how many groups hold one of the query's specific failures */
} Pairs;

/* The likeliest components of the query, by the classifier and the neighbours. */
typedef struct {
    guint32 names[4];
    float shares[4];
} Leaning;

static inline float leaning_toward(const Leaning *leaning, Chosen components)
{
    float share = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(leaning->names); i++)
        share += chosen_has(components, leaning->names[i]) ? leaning->shares[i] : 0;
    return share;
}

void pairs_gather(Pairs *pairs, const Query *query, Neighbourhood *found);
void pairs_describe(Pairs *pairs, const Query *query, const Leaning *leaning);
