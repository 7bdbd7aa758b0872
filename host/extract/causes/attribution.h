/* Which test a failure belongs to: the one that is running, or the one whose verdict is beside it.
 */
#pragma once

#include "extract/causes/fold.h"

typedef struct Attribution Attribution;

/* `found` is the text's list of Found, which grows as it is read. */
Attribution *attribution_new(const GPtrArray *found);
void attribution_free(Attribution *attribution);

/* NULL ends the test. */
void attribution_start_test(Attribution *attribution, const char *test);
/* NULL between tests. */
const char *attribution_running_test(const Attribution *attribution);
/* The running test passed, so what it logged explains nothing. */
void attribution_pass_test(Attribution *attribution);

/* Gives a new draft its test, or gives a verdict's test to the failures before it. */
void attribution_name_test(Attribution *attribution, Draft *draft);
/* The details that a verdict stood above have been read. */
void attribution_end_details(Attribution *attribution);
/* Counts a failure. Returns TRUE for a suite's verdict that only sums up earlier ones. */
gboolean attribution_is_summary(Attribution *attribution, const Draft *draft);
/* `repeat` is being folded into `first`, and its own test's verdict needs no other reason. */
void attribution_note_repeat(Attribution *attribution, const Draft *repeat, const Draft *first);
const TestNames *attribution_explained(const Attribution *attribution);
