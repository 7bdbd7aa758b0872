/* Follows the CI job that a log tells of: its steps, and the guess at why the first one failed. */
#pragma once

#include "extract/causes/steps.h"
#include "extract/draft.h"
#include "extract/extract.h"

typedef struct Job Job;

/* `facts` may be NULL. */
Job *job_new(const Rules *rules, const LogFacts *facts);
Steps *job_steps(const Job *job);
/* Shows the job a line that may mark a step. Returns a guess if it ends the first failed one. The
 * guess belongs to the step that it sets `step` to. */
Draft *job_read_line(Job *job, Lines *lines, guint *step);
/* The same for a file's last line. */
Draft *job_read_last_line(Job *job, Lines *lines, guint *step);
/* Every line of the log passes through here. */
void job_digest_text(Job *job, const char *start, const char *end);
/* Takes note of a failure, and says whether the job's last passing log had it too. */
gboolean job_is_usual(Job *job, const Draft *draft);
/* A step that has a sure cause needs no guess. */
void job_note_failure(Job *job, const Draft *draft);
/* Judges the steps, once all the files have been read. */
void job_end(Job *job);
/* Returns the digest, if one was asked for. */
char *job_free(Job *job);
