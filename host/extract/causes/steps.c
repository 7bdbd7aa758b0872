#include "extract/causes/steps.h"

#include <string.h>

enum { MAX_STEPS = 1 << 16 };

struct Steps {
    GByteArray *results; /* of StepResult; the last is the current step's */
    guint job_start;     /* a text may hold the consoles of many jobs */
    guint jobs_ended;
    gboolean asked;
    gboolean awaiting_verdict;
    gboolean doomed;
    gboolean job_failed;
    gboolean earlier_job_failed;
};

static void start_step(Steps *steps)
{
    if (steps->results->len < MAX_STEPS)
        g_byte_array_append(steps->results, &(guint8){STEP_UNJUDGED}, 1);
}

Steps *steps_new(void)
{
    Steps *steps = g_new0(Steps, 1);
    steps->results = g_byte_array_new();
    start_step(steps);
    return steps;
}

void steps_free(Steps *steps)
{
    g_byte_array_unref(steps->results);
    g_free(steps);
}

guint steps_current(Steps *steps)
{
    steps->asked = TRUE;
    return steps->results->len - 1;
}

StepResult steps_result(const Steps *steps, guint step)
{
    return steps->results->data[step];
}

gboolean steps_any_failed(const Steps *steps)
{
    return steps->job_failed || steps->earlier_job_failed;
}

guint steps_jobs_ended(const Steps *steps)
{
    return steps->jobs_ended;
}

gboolean steps_await_verdict(const Steps *steps)
{
    return steps->awaiting_verdict;
}

void steps_doom(Steps *steps)
{
    steps->doomed = TRUE;
}

gboolean steps_is_doomed(const Steps *steps)
{
    return steps->doomed;
}

static StepResult result_at(const Steps *steps, Mark mark)
{
    if (mark == MARK_STEP_FAILED || steps->doomed ||
        (mark == MARK_JOB_FAILED && !steps->job_failed))
        return STEP_FAILED;
    /* A step after a failed one often prints that one's logs. */
    if (mark == MARK_STEP_PASSED || (mark == MARK_STEP_STARTS && !steps->job_failed))
        return STEP_PASSED;
    return STEP_UNJUDGED;
}

static gboolean ends_step(Mark mark)
{
    return mark >= MARK_STEP_STARTS && mark != MARK_TIDYING_STARTS;
}

gboolean steps_would_fail_first(const Steps *steps, Mark mark)
{
    return ends_step(mark) && !steps_any_failed(steps) && result_at(steps, mark) == STEP_FAILED;
}

static void set_results(Steps *steps, guint from, StepResult result)
{
    memset(steps->results->data + from, result, steps->results->len - from);
}

void steps_read_mark(Steps *steps, Mark mark)
{
    steps->awaiting_verdict |= mark == MARK_JOB_STARTS;
    if (!ends_step(mark))
        return;
    StepResult result = mark == MARK_JOB_PASSED ? STEP_PASSED : result_at(steps, mark);
    guint current = steps->results->len - 1;
    guint from = mark == MARK_JOB_PASSED ? steps->job_start : current;
    set_results(steps, from, result);
    if (steps->asked)
        start_step(steps);
    set_results(steps, steps->results->len - 1, STEP_UNJUDGED);
    steps->asked = steps->doomed = FALSE;
    steps->job_failed |= result == STEP_FAILED;
    if (mark >= MARK_JOB_PASSED) {
        steps->earlier_job_failed |= steps->job_failed && mark != MARK_JOB_PASSED;
        steps->job_failed = steps->awaiting_verdict = FALSE;
        steps->jobs_ended++;
        steps->job_start = steps->results->len - 1;
    }
}

void steps_fail_unjudged(Steps *steps, gboolean passed_too)
{
    for (guint i = 0; i < steps->results->len; i++)
        if (passed_too || steps_result(steps, i) == STEP_UNJUDGED)
            steps->results->data[i] = STEP_FAILED;
    steps->job_failed = TRUE;
}
