/* A failure's newest occurrences in runs. All that is counted about a failure is counted on these,
 * so one with 100,000 occurrences costs no more than one with a few hundred. */
#pragma once

#include "match/failures/runs.h"

enum { SAMPLE_SIZE = 192 };

typedef struct {
    const Run *run;
    const Occurrence *occurrence;
} SampledRun;

/* It leaves out forks' runs, whose logs a stranger wrote. */
typedef struct {
    const Catalogue *catalogue;
    guint32 failure;
    guint count;
    SampledRun sightings[SAMPLE_SIZE]; /* the newest first */
} Sample;

void sample_take(Sample *sample, const Catalogue *catalogue, guint32 failure);
void sample_drop_before(Sample *sample, guint32 time);
