/* How a report's failures compare with the query's. */
#pragma once

#include "match/index/query.h"

enum { MAX_COMPARED_SIGNATURES = 40 };

/* Under this probability, two failures are taken to be different. */
#define OTHER_FAILURE 0.1F

typedef struct {
    float same;                   /* the judge's probability */
    guint own_index;              /* among the query's failures */
    const HashedSignature *other; /* NULL unless both have a failure */
    gboolean conflict;            /* each has a specific failure, and none is the other's */
    gboolean same_fingerprint;
    gboolean same_kind;
    gboolean same_file;
    gboolean near_line;
    gboolean same_test;
    gboolean same_module;
    gboolean same_spell; /* of one kind of crash, in one subsystem, on one machine, within days */
    gboolean generic;
    guint common_top_frames;
    float stack;
    float rare_stack;
    float whole_stack;
    float rarest_frame;
    float message;
    float top_frame_rarity;
} Likeness;

/* Lists a report's signatures and then those of its newest pieces. Returns how many. */
guint record_signatures(const Matcher *matcher, const Record *record,
                        const HashedSignature **signatures);
/* Of the two signatures that are likeliest to be the same failure. */
Likeness likeness_of(const Query *query, guint32 record);
/* From 0 to 1: how near to each other in the code the two failures are. */
float likeness_kinship(const Likeness *likeness);
gboolean record_has_failure(const Matcher *matcher, const Record *record);
