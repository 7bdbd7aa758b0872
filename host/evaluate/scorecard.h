/* Compares triages with what people did. docs/evaluating.md describes the result. */
#pragma once

#include "model/report.h"
#include "model/triage.h"

typedef struct Scorecard Scorecard;

Scorecard *scorecard_new(void);
void scorecard_free(Scorecard *scorecard);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scorecard, scorecard_free)

/* Takes the next report as it finally stood, oldest first, and the triage that it got when new. */
void scorecard_add(Scorecard *scorecard, const Report *report, const Triage *triage);
/* Judges the newer half of each project's issues. */
json_t *scorecard_result(Scorecard *scorecard);
