/* Pairs of reports that are labelled the same failure or not, and the judge's evidence on each. */
#pragma once

#include "match/tuning.h"

typedef struct {
    char *earlier; /* the id of the report that came first */
    gboolean same;
    gboolean found; /* both were in a history */
    guint history;
    GArray *evidence; /* for each pair of their signatures that have anything in common */
} LabelledPair;

typedef struct {
    GPtrArray *pairs;
    GHashTable *by_later; /* an id to a list of pairs */
    guint history;        /* the one being replayed */
} Labels;

Labels *labels_new(void);
void labels_free(Labels *labels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Labels, labels_free)

/* Adds a file of JSON Lines. An error names the file and the line. */
gboolean labels_read(Labels *labels, const char *path, GError **error);
/* A ReplayPreview, whose context is the Labels. */
void labels_preview(Matcher *matcher, const Fact *filed, void *labels);
guint labels_found(const Labels *labels);
