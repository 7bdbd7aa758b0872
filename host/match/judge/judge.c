#include "match/judge/judge.h"

#include <math.h>

#include "match/judge/evidence.h"
#include "match/scoring/network.h"

#define EXPECTED(name, expected) expected,

float judge_same(const Matcher *matcher, const HashedSignature *first,
                 const HashedSignature *second)
{
    static const float weights[] = {CLUES(EXPECTED)};
    Evidence evidence = evidence_of(matcher, first, second);
    return 1 / (1 + expf(-dot_product(weights, evidence.clues, CLUE_COUNT)));
}
