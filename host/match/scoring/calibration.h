/* Corrects probabilities by how a project's own recent answers turned out. */
#pragma once

#include "match/state.h"

void calibration_keep(Matcher *matcher, guint32 tracker, const Answer *answer);
/* Call it as each of the project's reports is filed. */
void calibration_update(Matcher *matcher, guint32 tracker, guint32 now);

float log_odds_of(float probability);
/* Corrects the probabilities of exclusive answers, the likeliest first. */
void calibrate(const Tracker *tracker, Task task, float *probabilities, guint count);
/* The same for duplicates when the first is the same failure, which projects link more or less. */
void calibrate_same_failure(const Tracker *tracker, float *probabilities, guint count);
/* Projects differ most in whether reporters take their own reports, so that is corrected apart. */
void calibrate_reporter(const Tracker *tracker, float *probabilities, guint count, guint reporter);
/* Whether its people link duplicates, so that a missing link says something. */
gboolean records_duplicates(const Matcher *matcher, const Tracker *tracker);
