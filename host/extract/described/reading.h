/* One try of a description at one line. */
#pragma once

#include "extract/described/captures.h"
#include "extract/described/description.h"

typedef struct {
    const Description *description;
    Lines *lines;
    int origin; /* the header's line, which is the current one unless this is a cause */
    int depth;  /* how many failures this is a cause of */
    Groups header;
    Captures captures;
    int cursor;   /* the line that steps count from */
    Draft *stack; /* holds the frames, once some are read */
    Draft *cause;
} Reading;

/* The first of the patterns to match the line, or NULL. */
Pattern *patterns_first_fit(const GPtrArray *patterns, const char *line, Groups *groups);
/* A line less its prefix. NULL past the text, an excerpt or the description's `end`. */
const char *reading_line(const Reading *reading, int offset);
/* No search goes past the next failure of its own sort, so a text's cost stays linear. */
gboolean reading_meets_header(const Reading *reading, int offset);
/* Returns whether there is a stack, though all its frames may have been left out. */
gboolean reading_take_stack(Reading *reading, const Step *step);
/* A frame goes by its function, else by its module and offset. NULL if it has neither. */
char *stack_frame_name(const Captures *captures, const StackShape *shape);
