/* The failures of one text: folded, joined with their tests, and put in order. */
#pragma once

#include "extract/causes/job.h"
#include "extract/settle.h"

enum { MAX_EXCERPT_BYTES = 8 * 1024, MAX_FAILURES_OF_A_RANK = 4000 };

typedef struct Collector Collector;

Collector *collector_new(const Rules *rules, Job *job);
/* Takes the draft and its causes. `excerpt` holds the lines that it was read from. */
void collector_add(Collector *collector, Draft *draft, const char *excerpt);
void collector_add_guess(Collector *collector, Draft *guess, guint step, const char *excerpt);
/* Keeps what the line says of the latest crash's surroundings. */
void collector_read_detail(Collector *collector, const char *line);
/* Later failures are this test's. NULL ends the test, or a file. */
void collector_start_test(Collector *collector, const char *test);
/* Forgets what the current test logged, if it is the one named. */
void collector_pass_test(Collector *collector, const char *test);
gboolean collector_is_empty(const Collector *collector);
/* Whether anything more than a test's verdict has been found. */
gboolean collector_has_detail(const Collector *collector);
/* Adds the signatures and excerpts, and frees the collector. Returns FALSE if a limit dropped some.
 */
gboolean collector_finish(Collector *collector, Findings *findings);
