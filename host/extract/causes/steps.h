/* The steps of a CI log, and how each ended. A text that marks none is one step. */
#pragma once

#include "extract/causes/marks.h"

typedef enum { STEP_UNJUDGED, STEP_PASSED, STEP_FAILED } StepResult;

typedef struct Steps Steps;

Steps *steps_new(void);
void steps_free(Steps *steps);

/* The number of the step being read. Only steps that are asked for are remembered. */
guint steps_current(Steps *steps);
StepResult steps_result(const Steps *steps, guint step);
/* Whether the log has failed, as far as it has been read. */
gboolean steps_any_failed(const Steps *steps);
/* Whether a service has said how a step ended. */
gboolean steps_any_ended(const Steps *steps);

/* The service called a line an error, so the step fails however it ends. */
void steps_doom(Steps *steps);
gboolean steps_is_doomed(const Steps *steps);
/* Whether this mark would end the log's first failed step. */
gboolean steps_would_fail_first(const Steps *steps, Mark mark);
void steps_read_mark(Steps *steps, Mark mark);
/* For a log that has failed and does not say where: any step may be the one. */
void steps_fail_all(Steps *steps);
