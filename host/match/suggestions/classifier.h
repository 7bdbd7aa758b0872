/* For each project, an online softmax classifier from terms to its components, and another to its
 * people. */
#pragma once

#include "match/state.h"

/* Beside the people, a class for whoever filed the report. */
#define CLASS_REPORTER G_MAXUINT32

/* Moves toward what people chose for a report. */
void classifier_learn(Matcher *matcher, guint32 record, Task task);
/* Scores each of the tracker's `classes` for a text, whose entries hold term numbers. */
void classifier_predict(const Matcher *matcher, guint32 tracker, Task task, const guint32 *entries,
                        guint count, float *scores, float *probabilities);
