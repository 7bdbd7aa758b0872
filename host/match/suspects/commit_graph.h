/* The merged changes that a matcher knows, and how their commits follow one another. */
#pragma once

#include "match/facts/payload.h"
#include "match/index/arena.h"
#include "match/matcher.h"
#include "match/suspects/footprint.h"

typedef struct {
    Registry commits;
    Table *by_prefix; /* the newest commit that starts so */
    Table *by_record; /* offsets in `entries` */
    Pool *entries;
} CommitGraph;

void commit_graph_init(CommitGraph *graph);
/* Appends each array that a snapshot holds. */
void commit_graph_arrays(const CommitGraph *graph, GPtrArray *arrays);
/* Adds what commit_graph_learn reads to a change's filing. */
void commit_graph_describe(GByteArray *payload, const Report *change);
void commit_graph_learn(Matcher *matcher, guint32 record, const Payload *payload);
/* NULL if the record is not a change. */
const Footprint *commit_graph_footprint(const Matcher *matcher, guint32 record);

/* Appends to `changes` those after `good` and up to `bad` that it lacks, as Change, the newest
 * first. The commits may be abbreviated, and are sought in `tracker` before other projects. Appends
 * none if either is unknown, if `good` is not an ancestor of `bad`, or if the range is too long.
 * They last until the matcher next learns. */
void commit_graph_list(const Matcher *matcher, guint32 tracker, const char *good, const char *bad,
                       GArray *changes);
