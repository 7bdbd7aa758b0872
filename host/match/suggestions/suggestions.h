/* Ranks a shortlist, and decides which components or people to show, and why. */
#pragma once

#include "match/suggestions/shortlist.h"

/* Appends to `suggestions`, and notes the first in `answer`. */
void rank_suggestions(const Shortlist *shortlist, GPtrArray *suggestions, Answer *answer);
