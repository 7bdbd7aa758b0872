/* Ranks the changes of a range by what they share with a failure. */
#pragma once

#include "match/suspects/footprint.h"
#include "match/suspects/symptoms.h"

/* A longer range has no suspects. */
enum { MAX_RANGE = 10000 };

typedef struct {
    const char *id;
    const char *commit;
    const char *reverts; /* a commit or an id, or NULL */
    const Footprint *footprint;
} Change;

typedef enum {
    SUSPECT_BIAS,
    SUSPECT_FUNCTIONS,
    SUSPECT_FILES,
    SUSPECT_FILES_ALONE, /* where the change or the failure names no functions */
    SUSPECT_WORDS,
    SUSPECT_SIZE,
    SUSPECT_FEATURES,
} SuspectFeature;

/* Takes out of `changes`, a list of Change with the newest first, each revert of another of them,
 * and that other. */
void changes_drop_reverted(GArray *changes);

/* Appends the likeliest of `changes` to `suspects`, as Suggestion. Returns the probability that
 * the cause is none of `changes`. */
double rank_suspects(const Symptoms *symptoms, const GArray *changes, GPtrArray *suspects);

/* The rest is for fitting. */
typedef struct {
    float features[SUSPECT_FEATURES];
    const Symptom *best[SYMPTOM_KINDS];
    gboolean has_file; /* it changed the best file itself, and not one named like it */
    double probability;
} Suspicion;

/* One for each change. The caller frees them. */
Suspicion *suspicions_gather(const Symptoms *symptoms, const GArray *changes);
/* Sets each one's probability, and returns that of none. */
double suspicions_weigh(Suspicion *suspicion, guint count, const double *weights);
/* How many suspects to show, given the two highest probabilities. */
guint suspects_worth_showing(double first, double second);
