/* Which changes touched each place, and what they say for a query's candidates. */
#pragma once

#include "match/suggestions/shortlist.h"

/* Lists a change under its places, or takes it off them. */
void authorship_learn(Matcher *matcher, guint32 change, gboolean add);
/* Sets each candidate's `code_share` and `code_witness`. */
void shortlist_add_authorship(Shortlist *shortlist);
