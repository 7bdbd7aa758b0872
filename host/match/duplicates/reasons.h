/* The reasons for a match. Their words come from the new report and are checked against the
 * matcher's hashes, so they hold nothing that the matcher did not know. */
#pragma once

#include "match/duplicates/likeness.h"

/* The new report, in each of its forms. */
typedef struct {
    const Query *query;
    const Report *report;
    const GPtrArray *signatures;
} Subject;

/* Adds what two failures share, if anything that tells. */
void add_failure_reasons(const Subject *subject, const Likeness *likeness, GPtrArray *reasons);
/* Adds what the two texts share: at least one reason, if there is none yet. */
void add_text_reasons(const Subject *subject, const Record *other, GPtrArray *reasons);
