/* Turns a draft into a finished signature, by the rules. */
#pragma once

#include "extract/draft.h"
#include "extract/rule_set.h"

/* The costly first part of `draft_settle`, which needs to know nothing of the rest of the text. */
void draft_prepare(Draft *draft, const Rules *rules);
/* Drops the frames that are nobody's, and sets the subsystem and fingerprint. It may be
 * called again after a change. */
void draft_settle(Draft *draft, const Rules *rules);
void draft_summarise(Draft *draft);
