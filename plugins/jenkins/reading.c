#include "reading.h"

typedef struct {
    const Reading *reading;
    CmCallback step;
    void *state;
} GuardedStep;

void reading_clear(Reading *reading)
{
    g_free(reading->trouble.address);
    g_free(reading->trouble.problem);
}

static void run_unless_ended(void *pointer)
{
    const GuardedStep *guarded = pointer;
    if (!guarded->reading->trouble.problem)
        guarded->step(guarded->state);
}

void reading_then(Reading *reading, CmCallback step, void *state)
{
    GuardedStep *guarded = g_new(GuardedStep, 1);
    *guarded = (GuardedStep){reading, step, state};
    flow_then_with(reading->flow, run_unless_ended, guarded, g_free);
}

void reading_end(Reading *reading, const Answer *answer)
{
    reading->trouble = (Answer){.address = g_strdup(answer->address),
                                .problem = g_strdup(answer->problem),
                                .outcome = answer->outcome,
                                .wait_seconds = answer->wait_seconds,
                                .status = answer->status};
}

gboolean reading_accepts(Reading *reading, const Answer *answer)
{
    if (!answer->problem)
        return TRUE;
    /* A refusal with no status is the host's own: of a size, or of a redirect. */
    gboolean lasting =
        answer->outcome == CM_GONE || (answer->outcome == CM_REFUSED && !answer->status);
    if (!server_is_unavailable(answer) && (lasting || reading->lenient))
        answer_warn(reading->flow, answer);
    else
        reading_end(reading, answer);
    return FALSE;
}
