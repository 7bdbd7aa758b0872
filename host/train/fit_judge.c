/* Logistic regression. Two reports show the same failure if any two of their signatures do, so each
 * step learns from the two that are then the likeliest. A weight is drawn toward what its clue was
 * expected to add, and never changes sign, so that more in common cannot count against a pair. */
#include "train/fit_judge.h"

#include <math.h>

#include "match/judge/judge.h"

enum { STEPS = 1500, BINS = 5 };

#define LEARNING_RATE 0.05
#define STIFFNESS 1.0

static float judge_pair(const float *weights, const LabelledPair *pair, const Evidence **likeliest)
{
    float best = 0;
    for (guint i = 0; i < pair->evidence->len; i++) {
        const Evidence *evidence = &g_array_index(pair->evidence, Evidence, i);
        float probability = judge_weigh(weights, evidence);
        if (probability >= best) {
            best = probability;
            *likeliest = evidence;
        }
    }
    return best;
}

static void add_gradient(double *gradient, const float *weights, const LabelledPair *pair)
{
    const Evidence *evidence = NULL;
    double error = (double)judge_pair(weights, pair, &evidence) - pair->same;
    for (guint clue = 0; evidence && clue < CLUE_COUNT; clue++)
        gradient[clue] += error * evidence->clues[clue];
}

void fit_judge(float *weights, const Labels *labels, guint left_out)
{
    double momentum[CLUE_COUNT] = {0};
    double variance[CLUE_COUNT] = {0};
    for (guint clue = 0; clue < CLUE_COUNT; clue++)
        weights[clue] = clue_list[clue].expected;
    for (guint step = 1; step <= STEPS; step++) {
        double gradient[CLUE_COUNT] = {0};
        for (guint i = 0; i < labels->pairs->len; i++) {
            const LabelledPair *pair = labels->pairs->pdata[i];
            if (pair->history != left_out)
                add_gradient(gradient, weights, pair);
        }
        double rate = LEARNING_RATE * (1 - (double)step / STEPS);
        for (guint clue = 0; clue < CLUE_COUNT; clue++) {
            double expected = clue_list[clue].expected;
            double slope = gradient[clue] + STIFFNESS * (weights[clue] - expected);
            momentum[clue] += 0.1 * (slope - momentum[clue]);
            variance[clue] += MAX(0.01, 1.0 / step) * (slope * slope - variance[clue]);
            double weight = weights[clue] - rate * momentum[clue] / (sqrt(variance[clue]) + 1e-6);
            weights[clue] = weight * expected >= 0 ? (float)weight : 0;
        }
    }
}

JudgeValidation validate_judge(const Labels *labels, guint history)
{
    float weights[CLUE_COUNT];
    fit_judge(weights, labels, history);
    JudgeValidation found = {0};
    double surplus[BINS] = {0};
    for (guint i = 0; i < labels->pairs->len; i++) {
        const LabelledPair *pair = labels->pairs->pdata[i];
        if (!pair->found || pair->history != history)
            continue;
        const Evidence *evidence = NULL;
        double probability = judge_pair(weights, pair, &evidence);
        found.pairs++;
        found.same += pair->same;
        found.said += probability >= SAME_FAILURE;
        found.right += probability >= SAME_FAILURE && pair->same;
        found.loss -= log(MAX(pair->same ? probability : 1 - probability, 0.01));
        surplus[MIN((guint)(probability * BINS), BINS - 1)] += probability - pair->same;
    }
    for (guint bin = 0; bin < BINS; bin++)
        found.calibration_error += fabs(surplus[bin]) / MAX(found.pairs, 1);
    found.loss /= MAX(found.pairs, 1);
    return found;
}
