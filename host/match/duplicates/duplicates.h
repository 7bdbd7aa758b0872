/* Ranks a query's matches, and decides which to show. */
#pragma once

#include "match/duplicates/pairs.h"

/* Adds the matches to `triage`, without reasons, and notes the first in `answer`. */
void rank_duplicates(const Query *query, const Pairs *pairs, Triage *triage, Answer *answer);
