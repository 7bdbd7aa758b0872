/* Finds a pattern's clues in a text, many times faster than the pattern could be tried on it. */
#pragma once

#include <glib.h>

typedef struct Sieve Sieve;

/* NULL if the source has no useful clues. Free it with g_free. */
Sieve *sieve_new(const char *source);
/* The first place where a clue may start, or NULL if the range can hold no match. */
const char *sieve_find(const Sieve *sieve, const char *at, const char *end);
