/* The learned part: for each task, a small network that scores a candidate from its features. */
#pragma once

#include "match/judge/evidence.h"
#include "match/scoring/vectorised.h"

typedef enum { TASK_COMPONENTS, TASK_ASSIGNEES, TASK_DUPLICATES, TASKS } Task;

/* The tasks that choose among names come first. */
enum { CHOICE_TASKS = TASK_DUPLICATES, MAX_FEATURES = 96, HIDDEN_UNITS = 128, CACHE_LINE = 64 };

typedef struct {
    const char *name;
    const char *group;
} Feature;

/* One layer of rectified units, beside a linear path. */
typedef struct {
    _Alignas(CACHE_LINE) float hidden[MAX_FEATURES][HIDDEN_UNITS];
    float bias[HIDDEN_UNITS];
    float output[HIDDEN_UNITS];
    float linear[MAX_FEATURES];
    float offset;
} Network;

struct Weights {
    Network networks[TASKS];
    float judge[CLUE_COUNT];
    gboolean has_judge; /* if not, `judge` is as expected before any fitting */
    gatomicrefcount references;
};

const char *task_name(Task task);
const Feature *task_features(Task task, guint *count);

void network_activate(const float hidden[][HIDDEN_UNITS], const float *bias, const float *inputs,
                      guint count, float *units);
float dot_product(const float *first, const float *second, guint count);
/* The candidate's log odds against the answer being none of the candidates. */
float network_score(const Network *network, const float *features, guint count);
/* Turns scores into probabilities, which leave room for "none of them". */
void scores_to_probabilities(float *scores, guint count);

/* Its networks are all zero. */
Weights *weights_new(void);
/* The caller frees these. */
char *weights_checksum(const Weights *weights);
char *weights_to_text(const Weights *weights);
