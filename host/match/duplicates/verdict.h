/* When the bot speaks of a match, and what it calls it. */
#pragma once

#include "match/duplicates/pairs.h"

/* Of the probability that people will link the two. */
#define LIKELY_DUPLICATE 0.65F

/* A group of duplicates, or a build, that may match the query. */
typedef struct {
    const Pair *pair;      /* NULL for a build */
    guint32 witness;       /* the member with the best evidence */
    guint32 shown;         /* the member that people would want to read */
    float same;            /* the probability that it has the query's failure */
    float link;            /* the probability that people will link the two */
    float raw_link;        /* the same, before the project's own correction */
    float probability;     /* what is reported */
    gboolean same_failure; /* it has one of the query's failures, or is the issue for one */
    Verdict verdict;
} Contender;

/* From 0 to 1: how much a match deserves a look, whatever the project. 1 if it is always shown. */
float interest_of(const Query *query, const Contender *contender);
Verdict verdict_of(const Query *query, const Contender *contender);
/* Whether people closed the report, or what they closed it for, as a duplicate of the query. */
gboolean is_closed_for_query(const Query *query, guint32 record);
/* The first report that the others were closed for, among those that came before the query. */
guint32 original_of(const Query *query, guint32 record);
