/* Some evidence is too rare for the shipped weights to have learned it. Each kind nominates one
 * candidate, who gets a share of the probability; the share is fitted to the project's outcomes. */
#pragma once

#include "match/suggestions/shortlist.h"

/* Whether the candidate is the one that this kind of evidence points at, from 0 to 1. */
float nomination_strength(const Shortlist *shortlist, const Candidate *candidate,
                          NominationKind kind);
/* Moves probability to the nominee of the most telling kind that has one, and returns that. */
Nomination nominate(const Shortlist *shortlist, float *probabilities);
/* Whether its share rests more on the project's outcomes than on the first guess. */
gboolean nomination_is_measured(const Tracker *tracker, Nomination nomination);
/* Refits the tracker's shares on its newest answers. */
void nominations_refit(const Matcher *matcher, Tracker *tracker);
