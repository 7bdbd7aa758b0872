/* Java's frames, for the formats that hold some. */
#pragma once

#include "extract/format.h"

/* Adds the line's frame, if it has one. `draft` may be NULL. */
gboolean java_read_frame(const char *line, Draft *draft);
/* Reads a stack that starts within `lead` lines of `from`, and returns the offset after it. */
int java_read_stack(Draft *draft, Lines *lines, int from, int lead);
