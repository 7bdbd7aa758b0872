/* How a failure comes and goes in runs. */
#pragma once

#include "match/failures/sample.h"

/* Over the jobs that have shown it, since each first did. */
typedef struct {
    guint runs;
    guint failed;
    guint runs_since; /* since each last did */
} Rate;

Rate sample_rate(const Sample *sample);
/* Whether a job has both failed so and passed on one commit, or it comes and goes on a branch. */
gboolean sample_is_flaky(const Sample *sample);
/* The name of the one machine or platform that has it, if chance does not explain that. */
guint32 sample_confinement(const Sample *sample, FailureClass class);

/* Where a failure began on the branch of one of its runs. */
typedef struct {
    const Run *first; /* of the unbroken series */
    const Run *bad;   /* its cause lies after `good` and no later than this */
    const Run *good;  /* NULL if no pass is known */
} Onset;

Onset sample_onset(const Sample *sample, const Run *run, gboolean flaky);
/* How many of a line's newest runs passed since one last had the failure. */
guint line_clean_runs(const Catalogue *catalogue, guint32 line, guint32 failure);
