/* Do two signatures show the same failure? The answer rests on them and on how rare what they share
 * is among reports other than builds. It needs no links between reports. */
#pragma once

#include "match/judge/evidence.h"

/* The probability from which the bot says "same failure". */
#define SAME_FAILURE 0.55F

/* A calibrated probability, whichever comes first. Both have term numbers for frames, as in the
 * index; a frame that the index lacks is 0. */
float judge_same(const Matcher *matcher, const HashedSignature *first,
                 const HashedSignature *second);
/* The same, with a weight for each clue. */
float judge_weigh(const float *weights, const Evidence *evidence);
