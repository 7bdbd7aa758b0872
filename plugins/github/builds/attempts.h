/* Which attempts of which runs have been submitted. A rerun keeps its run's place in GitHub's list,
 * so it is found only by comparison with this. */
#pragma once

#include "github/base/section.h"

/* The last attempt of the run that has been submitted, or 0. */
gint64 attempts_last_read(Flow *flow, const json_t *run);
void attempts_note_read(Flow *flow, const json_t *run);
/* The run's latest attempt, from 1. */
gint64 run_attempt(const json_t *run);
