/* Two signatures while their clues are gathered. Only host/match/judge/ sees this. */
#pragma once

#include <math.h>

#include "match/state.h"

typedef struct {
    const Matcher *matcher;
    const HashedSignature *sides[2];
    float log_size;        /* of the index */
    float log_recurrences; /* of the reports with the commoner of the two fingerprints */
    float *clues;

    /* From 0 to 1, once the stacks are compared. */
    float alone;      /* how little they have to say */
    float same_stack; /* how surely they are one stack */
} Comparison;

void compare_stacks(Comparison *comparison);
void compare_messages(const Comparison *comparison);
void compare_titles(const Comparison *comparison);

static inline gboolean agree(guint32 first, guint32 second)
{
    return first && first == second;
}

static inline gboolean differ(guint32 first, guint32 second)
{
    return first && second && first != second;
}

/* The place of a word or frame, or `count`. An unknown one, 0, has none. */
static inline guint place_of(guint32 value, const guint32 *values, guint count)
{
    guint place = 0;
    while (place < count && !agree(value, values[place]))
        place++;
    return place;
}

static inline gboolean message_has(const HashedSignature *side, guint32 word)
{
    return place_of(word, side->words, side->word_count) < side->word_count;
}

static inline const Term *term_of_key(const Matcher *matcher, guint32 key)
{
    return term_at(matcher, table_get(matcher->term_numbers, key));
}

/* 1 for what at most one report has, and toward 0 as more do, however large the index. */
static inline float scarcity(const Term *term)
{
    return 1 / sqrtf((float)MAX(term->holders, 1));
}
