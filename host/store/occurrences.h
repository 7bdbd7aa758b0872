/* One row for each distinct signature of a report, with the id of its failure for each audience.
 * The view `members` lists them by `audience` and that `id`. */
#pragma once

#include "store/store.h"

/* Replaces a report's rows. They keep their ids, or take those of an imported export. */
void store_put_occurrences(Store *store, const Report *report);
/* A report's ids, as an export's `failure_ids`. */
json_t *store_failure_ids(Store *store, const char *report);

/* A FailureIdLookup whose context is a StoreView. */
char *store_recall_failure_id(const char *report, guint32 fingerprint, void *view);
/* Sets an occurrence's id; unless `replace`, only if it has none. Returns the id that it lost, or
 * NULL. The caller frees it. */
char *store_place_occurrence(const StoreView *view, const char *report, guint32 fingerprint,
                             const char *id, gboolean replace);
