/* Finds the titles that fit a query, on a thread and a connection of its own, so that the caller
 * can look for failures meanwhile. */
#pragma once

#include "store/database.h"
#include "web/search/search_query.h"

typedef struct {
    const SearchQuery *query;
    const char *project; /* may be NULL */
    int offset, most;

    GPtrArray *whole;  /* the ids of the newest reports whose title is the query, up to `most` */
    GPtrArray *others; /* the same for the other titles that fit, less the first `offset` */
    int other_count;

    const char *database;
    GThread *thread;
} TitleSearch;

/* The first four fields must be set, and the rest zero. */
void title_search_start(TitleSearch *search, const Store *store);
/* Waits for the results, which the caller unrefs even after an error. */
void title_search_finish(TitleSearch *search, GError **error);
