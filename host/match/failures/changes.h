/* How a store keeps up with the matcher's failures, and gives them back their ids. */
#pragma once

#include "model/failure.h"

typedef struct Matcher Matcher;

/* The id that an occurrence's failure had before, or NULL. The caller frees it. `fingerprint` is
 * from fingerprint_hash. */
typedef char *(*FailureIdLookup)(const char *report, guint32 fingerprint, void *context);

guint32 fingerprint_hash(const char *fingerprint);
/* Set this before the matcher learns, so that its failures keep their ids. */
void matcher_recall_ids(Matcher *matcher, FailureIdLookup recall, void *context);

typedef struct {
    /* An occurrence is new, or its failure has another id. */
    void (*placed)(const char *report, guint32 fingerprint, const char *id, void *context);
    /* A failure stands otherwise. One with no occurrences is gone. */
    void (*changed)(const Failure *failure, void *context);
    void *context;
} ChangeVisitor;

/* Visits the next changes, `most` at most, and returns how many. */
guint matcher_visit_changes(Matcher *matcher, guint most, const ChangeVisitor *visitor);
/* Forgets the visited changes if they are `stored`, and otherwise has them visited again. */
void matcher_confirm_changes(Matcher *matcher, gboolean stored);
