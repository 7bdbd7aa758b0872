/* What a text says around its failures: the test, the machine, the versions, the commits. */
#pragma once

#include "extract/collector.h"

/* Only the lines that hold one of these are shown to `context_read_line`. */
extern const char *const context_triggers[];

typedef struct Context Context;

Context *context_new(void);
void context_read_line(Context *context, const char *line, Collector *collector);
/* Gives a new failure what has been read so far. */
void context_stamp(const Context *context, Signature *signature);
/* Fills in the findings from the text's opening, adds the lines used to the excerpts, and frees. */
void context_finish(Context *context, const char *opening, gsize length, Findings *findings);
