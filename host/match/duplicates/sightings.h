/* The failures that a query's signatures are in or would join, and where they were seen before. */
#pragma once

#include "match/index/query.h"

enum { MAX_SIGHTED_BUILDS = 2 };

/* Generic failures are left out. The others are records that came before the query. */
typedef struct {
    Numbers failures;
    Numbers issues;  /* that are about them */
    Numbers reports; /* the newest issues and threads that have them */
    Numbers builds;  /* the newest build that has each */
} Sightings;

Sightings sightings_of(const Query *query);
/* Whether a report has one of the failures, or is an issue about one. */
gboolean sightings_include(const Sightings *sightings, const Matcher *matcher, guint32 record);
