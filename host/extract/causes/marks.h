/* The lines with which CI services and build tools say where a step starts and how it ended. */
#pragma once

#include <glib.h>

/* Follows a guess in a log's excerpts, so that they give the same guess. */
#define EXCERPT_STEP_FAILED "[the step failed]"

typedef enum {
    MARK_NONE,
    MARK_JOB_STARTS,  /* on a service whose logs end with a verdict unless the job is cut off */
    MARK_STEP_STARTS, /* so the one before it passed, unless it said otherwise */
    MARK_STEP_PASSED,
    MARK_STEP_FAILED,
    MARK_TIDYING_STARTS, /* what the service does after the job's own commands */
    MARK_JOB_PASSED,
    MARK_JOB_FAILED,
    MARK_JOB_ABORTED,
} Mark;

/* Every marking line holds one of these. */
extern const char *const mark_triggers[];

Mark mark_of(const char *line);
/* Whether a tool such as make says that it gave up. A log that ends so has failed. */
gboolean mark_is_tool_failure(const char *line);
