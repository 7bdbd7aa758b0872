#include "match/judge/judge.h"

#include <math.h>

#include "match/state.h"

float judge_weigh(const float *weights, const Evidence *evidence)
{
    return 1 / (1 + expf(-dot_product(weights, evidence->clues, CLUE_COUNT)));
}

float judge_same(const Matcher *matcher, const HashedSignature *first,
                 const HashedSignature *second)
{
    if (!share_anything(first, second))
        return 0;
    Evidence evidence = evidence_of(matcher, first, second);
    return judge_weigh(matcher->weights->judge, &evidence);
}
