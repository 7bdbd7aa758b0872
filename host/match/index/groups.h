/* Groups of duplicates, joined and split as people link and unlink reports. */
#pragma once

#include "match/state.h"

/* The slot of `duplicate_of`, which overrules statements. A statement's slot is odd. */
enum { LINK_SLOT_OUTCOME = 2 };

/* Replaces the link in `link.slot` of a report. One with no target only removes. */
void groups_set_link(Matcher *matcher, guint32 record, DuplicateLink link);
