/* The builds in which each issue's failure was seen. */
#pragma once

#include "reply/recurrences.h"
#include "store/store.h"

/* FALSE if the build was counted already. `signature` may be NULL. */
gboolean store_add_recurrence(Store *store, const char *issue, const Report *build,
                              const Signature *signature);
/* Counts the recent builds that showed the issue's failures before it was filed, if they are still
 * stored and are no fork's. */
void store_adopt_recurrences(Store *store, const char *issue, Audience audience);
Recurrences *store_recurrences(Store *store, const char *issue, Audience audience);
