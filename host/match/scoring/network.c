#include "match/scoring/network.h"

#include <math.h>
#include <string.h>

#include "match/scoring/feature_list.h"

#define DESCRIBE(name, group) {#name, #group},

G_STATIC_ASSERT((int)PAIR_FEATURE_COUNT <= MAX_FEATURES);
G_STATIC_ASSERT((int)CHOICE_FEATURE_COUNT <= MAX_FEATURES);

const char *task_name(Task task)
{
    static const char *const names[] = {"components", "assignees", "duplicates"};
    return names[task];
}

const Feature *task_features(Task task, guint *count)
{
    static const Feature pair[] = {PAIR_FEATURES(DESCRIBE)};
    static const Feature choice[] = {CHOICE_FEATURES(DESCRIBE)};
    *count = task == TASK_DUPLICATES ? G_N_ELEMENTS(pair) : G_N_ELEMENTS(choice);
    return task == TASK_DUPLICATES ? pair : choice;
}

VECTORISED void network_activate(const float hidden[][HIDDEN_UNITS], const float *bias,
                                 const float *inputs, guint count, float *units)
{
    enum { REGISTERS = 8 };
    /* About half of the features are zero. */
    guint8 used[MAX_FEATURES];
    guint used_count = 0;
    for (guint i = 0; i < count; i++) {
        used[used_count] = i;
        used_count += inputs[i] != 0;
    }
    for (guint first = 0; first < HIDDEN_UNITS; first += REGISTERS * LANES) {
        Lanes sums[REGISTERS];
#pragma GCC unroll 8
        for (guint group = 0; group < REGISTERS; group++)
            sums[group] = ((const Lanes *)(bias + first))[group];
        for (const guint8 *at = used; at < used + used_count; at++) {
#pragma GCC unroll 8
            for (guint group = 0; group < REGISTERS; group++)
                sums[group] += ((const Lanes *)(hidden[*at] + first))[group] * inputs[*at];
        }
#pragma GCC unroll 8
        for (guint group = 0; group < REGISTERS; group++)
            ((Lanes *)(units + first))[group] = sums[group];
    }
    for (guint unit = 0; unit < HIDDEN_UNITS; unit++)
        units[unit] = units[unit] > 0 ? units[unit] : 0;
}

VECTORISED float dot_product(const float *first, const float *second, guint count)
{
    Lanes sums = {0};
    guint i = 0;
    for (; i + LANES <= count; i += LANES)
        sums += *(const Lanes *)(first + i) * *(const Lanes *)(second + i);
    float rest = 0;
    for (; i < count; i++)
        rest += first[i] * second[i];
    return ((sums[0] + sums[1]) + (sums[2] + sums[3])) +
           ((sums[4] + sums[5]) + (sums[6] + sums[7])) + rest;
}

float network_score(const Network *network, const float *features, guint count)
{
    float units[HIDDEN_UNITS];
    network_activate(network->hidden, network->bias, features, count, units);
    return network->offset + dot_product(network->linear, features, count) +
           dot_product(network->output, units, HIDDEN_UNITS);
}

void scores_to_probabilities(float *scores, guint count)
{
    float highest = 0;
    for (guint i = 0; i < count; i++)
        highest = MAX(highest, scores[i]);
    float total = expf(-highest);
    for (guint i = 0; i < count; i++) {
        scores[i] = expf(scores[i] - highest);
        total += scores[i];
    }
    for (guint i = 0; i < count; i++)
        scores[i] /= total;
}
