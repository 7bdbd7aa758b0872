/* How each failure stood, for each audience, when it last changed. */
#pragma once

#include "model/failure.h"
#include "store/store.h"

/* The audience that sees all that is stored: the private one only once something is private. */
Audience store_widest_audience(Store *store);
/* The audience whose rows stand for this one. */
Audience store_stored_audience(Store *store, Audience audience);

/* The failure with that id, or the one that it was merged into; or NULL. Its `fingerprint` and
 * `summary` are those of an early occurrence. */
Failure *store_failure(Store *store, Audience audience, const char *id);
/* A report's failures, the most important first, each with the report's own fingerprint. */
GPtrArray *store_failures_of_report(Store *store, Audience audience, const char *report);
/* The id of the failure that most occurrences of a fingerprint are in, or NULL. The caller frees
 * it. */
char *store_failure_of_fingerprint(Store *store, Audience audience, const char *fingerprint);
/* The report that a decision about a whole failure is best kept with: an issue, or the newest.
 * Sets `fingerprint` to its occurrence's. The caller frees both. */
char *store_failure_anchor(Store *store, Audience audience, const char *id, char **fingerprint);

/* Returns whether its state, issue or flakiness has changed. */
gboolean store_put_failure(Store *store, Audience audience, const Failure *failure);
/* Removes a failure that has no occurrences left. */
void store_drop_empty_failure(Store *store, Audience audience, const char *id);
/* After a rebuild: removes all such, and sorts the occurrences of builds that have expired. */
void store_sweep_failures(Store *store, Audience audience);
