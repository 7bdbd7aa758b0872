/* Failures that a title or a sentence names. It has no triggers: the scan chooses its lines. */
#pragma once

#include "extract/format.h"

Draft *prose_read(Lines *lines);
/* A title that only says which test fails. */
Draft *prose_read_failing_test(Lines *lines);
/* Passes over whole raw lines in which `prose_read` would find nothing. */
const char *prose_skip_lines(const char *at, const char *end);
