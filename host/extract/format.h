/* A format that a file cannot describe: one file in formats/, and one row in format_table.c. */
#pragma once

#include "extract/draft.h"

typedef struct {
    /* `read` sees only cleaned lines that hold one of these. triggers.h has their limits, and the
     * list ends with NULL. Scanning is as fast as they are rare. */
    const char *const *triggers;
    /* Reads the failure that the current line belongs to, claiming its lines, or returns NULL.
     * Any prefix may stand before a line's own text. */
    ReadDraft read;
} Format;
