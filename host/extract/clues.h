/* Reads from a pattern's source a few short runs of bytes, one of which every match must hold. */
#pragma once

#include <glib.h>

enum { CLUE_BYTES = 4 };

typedef struct {
    guint64 bits[4];
} ByteSet;

/* What each of a few bytes in a row may be. */
typedef struct {
    ByteSet places[CLUE_BYTES];
    int length;
} Clue;

/* An array of Clue, for a source that PCRE2 accepts. NULL if any clues would be too common to help,
 * or if the source has syntax that is not known here. */
GArray *clues_of(const char *source);
