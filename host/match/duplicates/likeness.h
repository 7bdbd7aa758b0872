/* How a report's failures compare with the query's. */
#pragma once

#include "match/index/query.h"

/* What two failures share, the strongest last. */
typedef enum {
    BOND_NONE,
    BOND_GENERIC, /* one generic failure */
    BOND_TEST,
    BOND_MESSAGE,
    BOND_STACK,
    BOND_MACHINE, /* the kind of crash and the machine, within days */
    BOND_FRAME,   /* a top frame that few reports have */
    BOND_SITE,    /* a file and nearly its line */
    BOND_SAME,    /* one specific failure */
} Bond;

typedef struct {
    Bond bond;
    guint own_index;              /* among the query's failures */
    const HashedSignature *other; /* NULL unless both have a failure */
    gboolean conflict; /* each has a specific failure, and they share nothing that tells */
    gboolean same_fingerprint;
    gboolean same_kind;
    gboolean same_file;
    gboolean near_line;
    gboolean same_test;
    gboolean same_module;
    gboolean same_machine;
    gboolean generic;
    guint common_top_frames;
    float stack;
    float rare_stack;
    float whole_stack;
    float rarest_frame;
    float message;
    float top_frame_rarity;
} Likeness;

/* Of the most alike pair of failures. */
Likeness likeness_of(const Query *query, guint32 record);
/* From 0 to 1: how near to each other in the code the two failures are. */
float likeness_kinship(const Likeness *likeness);
gboolean record_has_failure(const Matcher *matcher, const Record *record);
