/* A failure that has been read from its lines, and waits to be placed among the text's others.
 * Making one depends on nothing that came before it, so any thread may do it. */
#pragma once

#include "extract/draft.h"
#include "extract/rule_set.h"

typedef struct {
    Draft *draft; /* NULL if no failure was read */
    char *excerpt;
} Sighting;

/* Takes what a format has read at the current line, which may be NULL, and uses up its lines. */
Sighting sighting_of(Draft *draft, Lines *lines, const Rules *rules);
