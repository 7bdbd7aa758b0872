/* How much a line of a log sounds like the reason for a failure, by words that any tool uses. */
#pragma once

#include <glib.h>

/* The weight of a line that plainly says that something went wrong. */
enum { CUES_ALARM = 3 };

/* 0 or less for an ordinary line. */
int cues_weigh(const char *line);
/* Whether a line only passes a failure on or frames it, as an exit status or a stack's frame does.
 */
gboolean cues_is_filler(const char *line);
