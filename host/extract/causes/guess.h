/* The line of a failed step that most likely says why it failed. */
#pragma once

#include "extract/causes/digest.h"
#include "extract/draft.h"
#include "extract/rule_set.h"

/* How much of a step's end the scanner must still hold. */
enum { GUESS_BYTES = 256 * 1024 };

/* Looks back from the current line, which ends the step. The guess is generic if no line is
 * alarming, and NULL if there are no lines. `passing` may be NULL. */
Draft *guess_cause(Lines *lines, const Rules *rules, const Digest *passing);
