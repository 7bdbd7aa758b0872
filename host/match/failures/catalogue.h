/* The catalogue sorts every signature that the matcher learns into a failure. The judge forms
 * clusters; a failure is one cluster, or several that a person has merged, and has the number of
 * the oldest. All numbers count from 1, and 0 is none. */
#pragma once

#include "match/facts/payload.h"
#include "match/failures/changes.h"
#include "match/index/arena.h"

enum { MAX_REPORT_OCCURRENCES = 32, EXEMPLARS = 3, ISSUE_LIST_DEPTH = 16 };

/* One of a report's distinct signatures. */
typedef struct {
    guint32 record;
    guint32 signature; /* an offset in the matcher's texts */
    guint32 time;
    guint32 home;    /* the cluster that the judge chose */
    guint32 cluster; /* its home, unless a person has split it off; 0 once it is gone */
    guint32 older;   /* its neighbours in the cluster, by arrival */
    guint32 newer;
    guint32 next;      /* of the same report */
    guint32 issue;     /* that it shows to be about the failure */
    guint32 former_id; /* what its failure was called when the index was last built */
    guint8 counted;    /* no earlier one of its report is in the same cluster */
    guint8 on_base;    /* in a pull request's run, when the base branch had it too */
} Occurrence;

/* A typical member, and how many members are just like it. */
typedef struct {
    guint32 signature;
    guint32 support;
} Exemplar;

typedef struct {
    guint32 id;
    guint32 oldest;
    guint32 newest;
    guint32 count;
    Exemplar exemplars[EXEMPLARS];
    guint32 first_issue; /* the first occurrence with an `issue` */
    List issues;         /* and the later ones */
    guint32 logged;      /* where it last entered the log of changes */

    /* What people decided. */
    guint32 merged_into;
    guint32 next_merged;
    guint32 tied_issue;
    guint8 muted;

    guint8 id_is_inherited;
} Cluster;

/* What the catalogue knows of a report. */
typedef struct {
    guint32 occurrences;
    guint32 run;        /* of a build */
    guint32 commit;     /* of a change */
    guint32 fixed_by;   /* of a closed issue */
    guint32 fixes : 31; /* its version line and fix versions, in `names` */
    guint32 decided : 1;
} Entry;

typedef struct {
    Array *entries; /* by record */
    Array *occurrences;
    Array *clusters;
    Registry ids; /* each holds the cluster that it names */
    Table *cluster_of_identity;
    Table *anchor_chains;
    Pool *anchors;
    Array *rulings;
    Array *changes;

    /* Of runs.h. */
    Array *runs;
    Registry commits;
    Registry names;
    Table *line_numbers;
    Array *lines;
    Table *retry_chains;

    /* A snapshot leaves out the rest. */
    FailureIdLookup recall;
    void *recall_context;
} Catalogue;

void catalogue_init(Catalogue *catalogue);
/* Appends each array that a snapshot holds. */
void catalogue_arrays(const Catalogue *catalogue, GPtrArray *arrays);

/* A report's entry, which may be made by this call. */
Entry *catalogue_entry(Catalogue *catalogue, guint32 record);

/* The clusters that a passage's signatures would join. */
typedef struct {
    guint32 clusters[MAX_REPORT_OCCURRENCES];
} Placement;

/* Call this before the passage is indexed, so that it is placed as its triage was. */
Placement catalogue_place(const Matcher *matcher, const Payload *payload);
/* Adds the new signatures of a report's passage, which may be 0. */
void catalogue_add(Matcher *matcher, guint32 record, guint32 passage, const Placement *placement,
                   const Payload *payload, guint32 time);
/* Drops the occurrences that none of a report's passages holds any more. */
void catalogue_prune(Matcher *matcher, guint32 record);
void catalogue_learn_closing(Matcher *matcher, guint32 record, const Payload *payload);

static inline Entry entry_of(const Catalogue *catalogue, guint32 record)
{
    return record < catalogue->entries->len ? array_index(catalogue->entries, Entry, record)
                                            : (Entry){0};
}

static inline Occurrence *occurrence_at(const Catalogue *catalogue, guint32 number)
{
    return &array_index(catalogue->occurrences, Occurrence, number);
}

static inline Cluster *cluster_at(const Catalogue *catalogue, guint32 number)
{
    return &array_index(catalogue->clusters, Cluster, number);
}

static inline guint32 failure_of_cluster(const Catalogue *catalogue, guint32 cluster)
{
    guint32 merged_into = cluster_at(catalogue, cluster)->merged_into;
    return merged_into ? merged_into : cluster;
}

static inline guint32 failure_of_occurrence(const Catalogue *catalogue, guint32 occurrence)
{
    return failure_of_cluster(catalogue, occurrence_at(catalogue, occurrence)->cluster);
}

/* The report's occurrence with that fingerprint. */
guint32 occurrence_in(const Matcher *matcher, guint32 record, guint32 fingerprint);
gboolean report_has_failure(const Catalogue *catalogue, guint32 record, guint32 failure);
const HashedSignature *signature_at(const Matcher *matcher, guint32 offset);
