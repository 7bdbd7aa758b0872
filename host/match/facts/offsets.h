/* Where a stack's top frames lie in their pages of memory. One build crashes at the same offsets
 * wherever it is loaded, and that is all that a stack without symbols tells. */
#pragma once

#include "match/facts/terms.h"

/* Adds a term for each pair of frames at the top of the text's first numbered stack. The text may
 * be NULL. */
void offsets_add_terms(TermSet *terms, const char *text);
