/* One audience's matcher, kept in step with the journal. */
#pragma once

#include "match/matcher.h"
#include "store/store.h"

typedef struct Index Index;

/* Gets the answer that a rehearsal gave, before the matcher learns anything more. */
typedef void (*RehearsalListener)(Matcher *matcher, Audience audience, const Fact *filed,
                                  Triage *triage, void *context);

/* Starts from the snapshot beside the database if that is sound, and otherwise from nothing. */
Index *index_open(Store *store, Audience audience, Weights *weights);
void index_free(Index *index);

/* Learns facts until the monotonic clock passes `deadline`. With a listener, it is the writer's
 * and keeps the stored failures in step too. Returns whether all is done. */
gboolean index_advance(Index *index, gint64 deadline, RehearsalListener listen, void *context);
/* Call this after the transaction in which it advanced. */
void index_confirm(Index *index, gboolean committed);
/* How far a rebuild has come, from 0 to 1. */
double index_progress(const Index *index);
Matcher *index_matcher(Index *index);
/* Saves a snapshot if at least `facts` have been learned since the last. A failure is logged. */
void index_save(Index *index, gint64 facts);
