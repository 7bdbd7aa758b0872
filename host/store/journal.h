/* The facts that the matcher learns, in the one order that defines its state: those up to the last
 * reordering by time, then the rest as they were stored. Each audience has its own reorderings, so
 * that nothing private changes even the order of what is public. */
#pragma once

#include "match/facts/fact.h"
#include "store/store.h"

typedef struct {
    gint64 epoch; /* names the reordering */
    gint64 ordered;
    gint64 time; /* with `rank` and `seq`, the last fact read; G_MAXINT64 past the ordered ones */
    gint64 rank;
    gint64 seq;
} JournalPlace;

typedef gboolean (*FactVisitor)(const Fact *fact, gboolean rehearse, void *context);

/* Appends the facts that differ from the report's stored ones, and withdraws those that are gone.
 * `rank` orders facts of one time. `rehearse` marks the filing of a new report. */
void journal_record(Store *store, const char *id, gint64 rank, const GPtrArray *facts,
                    gboolean rehearse);
/* A passed run is stored apart, under a number of the journal's. */
gint64 journal_take_number(Store *store);
void journal_withdraw_run(Store *store, const Report *run);
void journal_record_project(Store *store, const Project *project);
void journal_forget_project(Store *store, const char *name);
/* Puts the audience's facts in time order, drops replaced ones, and marks the newest reports for
 * rehearsal. Reordering the public audience reorders both. */
void journal_reorder(Store *store, Audience audience);
/* The same, and drops withdrawals too. The indexes must have learned them. */
void journal_compact(Store *store, Audience audience);
/* The number of the last fact. */
gint64 journal_length(Store *store);
/* How many of the audience's own facts are replaced or withdrawn. */
gint64 journal_spent_facts(Store *store, Audience audience);
gboolean journal_has_private_facts(Store *store);
/* Whether the report was stored after all that came before it, and before all that came later. */
gboolean journal_filed_in_order(Store *store, const Report *report);

JournalPlace journal_start(Store *store, Audience audience);
/* Visits the facts after `place`, moving it, until `visit` returns FALSE. Returns TRUE at the end.
 */
gboolean journal_read(Store *store, Audience audience, JournalPlace *place, FactVisitor visit,
                      void *context);
/* Visits every current fact in time order, whatever has been reordered. */
void journal_read_by_time(Store *store, Audience audience, FactVisitor visit, void *context);
/* Tells this journal up to `seq` from another that shares its past, such as a restored backup. */
guint64 journal_mark(Store *store, gint64 seq);
