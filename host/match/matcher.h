/* Ranks duplicates, components and assignees. One matcher serves one audience, on one thread. */
#pragma once

#include "match/facts/fact.h"
#include "model/triage.h"

/* Immutable once read, and shared between threads. */
typedef struct Weights Weights;
typedef struct Matcher Matcher;

/* `name` is the file's, for the error. */
Weights *weights_parse(const char *name, GBytes *contents, GError **error);
/* Gives weights that were just read whatever their file lacked. */
void weights_complete(Weights *weights, const Weights *shipped);
Weights *weights_ref(Weights *weights);
void weights_unref(Weights *weights);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Weights, weights_unref)

/* After a backfill or import, this many of each project's newest reports are rehearsed. */
enum { MATCHER_REHEARSALS = 1000 };

Matcher *matcher_new(Weights *weights);
/* The copy knows the same, and has no observer. */
Matcher *matcher_copy(const Matcher *matcher);
void matcher_free(Matcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matcher, matcher_free)

/* Facts may come in any order of time, as they do during a backfill. */
void matcher_learn(Matcher *matcher, const Fact *fact);
/* Triages a SLOT_FILED fact on what is known so far, keeps the answer to calibrate on when the
 * outcome arrives, and learns the fact. Returns NULL for a change. */
Triage *matcher_rehearse(Matcher *matcher, const Fact *filed);
/* Triages a report as of `now` on all of its text, and changes no later answer. If the matcher
 * knows the report, neither it nor a report filed later is a match. */
Triage *matcher_triage(Matcher *matcher, const Report *report, gint64 now);
/* Completes either of those triages with the signatures and the reasons, as they stood at `now`.
 * Call it before the matcher learns anything more. */
void matcher_explain(Matcher *matcher, Triage *triage, const Report *report, gint64 now,
                     ReportLookup lookup, void *context);

/* A snapshot, in parts, as GBytes. They last until the matcher next learns. */
GPtrArray *matcher_save(Matcher *matcher);

/* Gives the next bytes of a snapshot, or returns FALSE to give up. */
typedef gboolean (*SnapshotReader)(void *bytes, gsize length, void *context);
/* Reads a snapshot of `size` bytes, which the caller has checksummed. Fails if another version or
 * other weights wrote it. */
Matcher *matcher_load(Weights *weights, gsize size, SnapshotReader read, void *context,
                      GError **error);
