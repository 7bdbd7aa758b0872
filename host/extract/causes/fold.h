/* One cause, one failure: drops what another failure of the same text explains. */
#pragma once

#include "extract/causes/steps.h"
#include "extract/causes/test_names.h"
#include "extract/draft.h"
#include "extract/rule_set.h"

/* A failure that a text holds, perhaps many times. */
typedef struct {
    Draft *draft;
    char *excerpt;
    guint step;    /* the first failed one that has it, or else the last that has it */
    int last_line; /* where it last ends in that step */
} Found;

/* Takes the failures in order of rank, and leaves the likeliest cause first. `explained` has the
 * tests whose failures were repeats of others. */
void fold_failures(GPtrArray *found, const Steps *steps, const TestNames *explained,
                   const Rules *rules);

/* Whether an exception's words suggest that it comes of an outage, if there was one. */
gboolean may_tell_of_outage(const Signature *exception);
