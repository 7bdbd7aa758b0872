/* One audience's matcher, kept in step with the journal. */
#pragma once

#include "match/matcher.h"
#include "store/store.h"

typedef struct Index Index;

/* Gets the answer that a rehearsal gave, before the matcher learns anything more. */
typedef void (*RehearsalListener)(Matcher *matcher, Audience audience, const Fact *filed,
                                  Triage *triage, void *context);

/* Starts from the snapshot beside the database if that is sound, and otherwise from nothing.
 * One that is `serving` goes on answering while it is later rebuilt. */
Index *index_open(Store *store, Audience audience, Weights *weights, gboolean serving);
void index_close(Index *index, gboolean saving);
/* Starts a rebuild, since the weights decide which occurrences are one failure. */
void index_change_weights(Index *index, Weights *weights);

/* Learns facts until the monotonic clock passes `deadline`. With a listener, it is the writer's
 * and keeps the stored failures in step too. Returns whether all is done. */
gboolean index_advance(Index *index, gint64 deadline, RehearsalListener listen, void *context);
/* The same for the index that is to replace it. Returns whether there is one. */
gboolean index_advance_successor(Index *index, gint64 deadline, RehearsalListener listen,
                                 void *context);
/* Call this after the transaction in which either advanced. Returns whether the successor has just
 * taken over. */
gboolean index_confirm(Index *index, gboolean committed);
/* How far a rebuild has come, from 0 to 1. */
double index_progress(const Index *index);
Matcher *index_matcher(Index *index);
/* Saves a snapshot if at least `facts` have been learned since the last. One that is serving does
 * not wait for the disk. A failure is logged. */
void index_save(Index *index, gint64 facts);
