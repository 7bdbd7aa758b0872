/* What training and measurement need of a matcher. */
#pragma once

#include "match/scoring/network.h"

/* The candidates of one task for one report. */
typedef struct {
    Task task;
    guint count;
    const char **names;     /* of components or people, or report ids */
    const float **features; /* as task_features lists them */
} Ranking;

typedef void (*RankingObserver)(const Ranking *ranking, void *context);

/* Shows `observe` each ranking that the matcher makes from now on. */
void matcher_observe(Matcher *matcher, RankingObserver observe, void *context);
/* Lifts retrieval's limits on what is kept and read. Call it before any report is learned. */
void matcher_search_exhaustively(Matcher *matcher);
/* Appends an Evidence for each pair of signatures, one of a report that is about to be learned and
 * one of the report `earlier`, that have anything in common. Returns FALSE if `earlier` is unknown.
 */
gboolean matcher_list_evidence(Matcher *matcher, const Fact *filed, const char *earlier,
                               GArray *evidence);
