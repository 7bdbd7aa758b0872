/* What says that two open issues are duplicates, and what it is worth. */
#pragma once

#include "model/report.h"
#include "model/triage.h"

typedef struct {
    double link;         /* the matcher's forecast that people will link them */
    double same_failure; /* its probability that they show one failure */
    double days_apart;
    double title_overlap; /* of the words in either title, the share that are in both */
    gboolean same_author;
} Resemblance;

/* `match` is the earlier issue's, in the later one's triage. */
Resemblance resemblance_of(const Report *earlier, const Report *later, const Match *match);
/* The probability that people would link the two. */
double resemblance_weigh(Resemblance evidence);
json_t *resemblance_to_json(Resemblance evidence);
