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
/* How many jobs have a verdict in the text. */
guint steps_jobs_ended(const Steps *steps);
/* Whether a job has started that should have a verdict, and has none yet. */
gboolean steps_await_verdict(const Steps *steps);

/* The service called a line an error, so the step fails however it ends. */
void steps_doom(Steps *steps);
gboolean steps_is_doomed(const Steps *steps);
/* Whether this mark would end the log's first failed step. */
gboolean steps_would_fail_first(const Steps *steps, Mark mark);
void steps_read_mark(Steps *steps, Mark mark);
/* For a log that has failed and does not say where. */
void steps_fail_unjudged(Steps *steps, gboolean passed_too);
