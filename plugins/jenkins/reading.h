/* The steps that read one build. A problem ends them, and leaves the rest of the flow alone. */
#pragma once

#include "jenkins.h"

typedef struct {
    Flow *flow;
    gboolean lenient; /* do without the parts that cannot be read just now */
    Answer trouble;   /* what ended the reading, if its `problem` is set */
} Reading;

void reading_clear(Reading *reading);
/* Schedules a step, which is skipped if the reading has ended by then. */
void reading_then(Reading *reading, CmCallback step, void *state);
void reading_end(Reading *reading, const Answer *answer);
/* Whether the answer for one part is usable. If not, the part is done without or the reading ends.
 */
gboolean reading_accepts(Reading *reading, const Answer *answer);
