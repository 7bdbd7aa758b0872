/* Ranks a ballot, and decides which components or people to show, and why. */
#pragma once

#include "match/suggestions/ballot.h"

/* Appends to `suggestions`, and notes the first in `answer`. */
void rank_suggestions(const Ballot *ballot, GPtrArray *suggestions, Answer *answer);
