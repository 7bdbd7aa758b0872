/* Fits the judge of "same failure" to labelled pairs. The same pairs give the same weights. */
#pragma once

#include "train/labels.h"

#define NO_HISTORY G_MAXUINT

/* Fills a weight for each clue, from the pairs of every history but `left_out`. */
void fit_judge(float *weights, const Labels *labels, guint left_out);

typedef struct {
    guint pairs;
    guint same;  /* labelled so */
    guint said;  /* judged so */
    guint right; /* both */
    double loss;
    double calibration_error;
} JudgeValidation;

/* Judges one history's pairs with weights that were fitted without them. */
JudgeValidation validate_judge(const Labels *labels, guint history);
