/* Finds the reports and changes nearest to a query, in time that does not grow with the index. */
#pragma once

#include "match/index/query.h"

enum { MAX_NEIGHBOURS = 256, MAX_CHANGES = 32 };
enum { DEFAULT_POSTING_DEPTH = 8192, DEFAULT_SCAN_BUDGET = 10000 };

typedef struct {
    guint32 record;
    float score;       /* roughly a cosine */
    float piece_score; /* the part of it that comments and attachments give */
    float kinship;     /* how alike its failure is, from 0 to 1; set for those that are paired */
    float same;        /* the probability that it is the same failure; set for those too */
    float cosine;      /* negative until neighbour_cosine works it out */
} Neighbour;

typedef struct {
    float own;
    float pieces;
} Sum;

/* The nearest first. Builds are not among them. */
typedef struct {
    Neighbour reports[MAX_NEIGHBOURS];
    guint report_count;
    Neighbour changes[MAX_CHANGES];
    guint change_count;
} Neighbourhood;

void retrieve(const Query *query, Neighbourhood *found);

/* The score that the last retrieval gave any record: roughly a cosine of their rarer terms. */
static inline float retrieval_score(const Query *query, guint32 record)
{
    Sum sum = array_index(query->matcher->scratch->sums, Sum, record);
    return sum.own + sum.pieces;
}

float neighbour_cosine(const Query *query, Neighbour *neighbour);

/* Adds up to `most` of the newest records under a key: at most two from any group. */
void retrieve_holders(const Query *query, guint32 key, guint most, Numbers *records);
