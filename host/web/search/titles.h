/* Finds the reports whose titles fit a query. `project` may be NULL. */
#pragma once

#include "store/database.h"
#include "web/search/search_query.h"

typedef struct {
    GPtrArray *whole;  /* the ids of the newest reports whose title is the query, up to `most` */
    GPtrArray *others; /* the same for the other titles that fit, less the first `offset` */
    int other_count;
} FoundTitles;
FoundTitles find_titles(Store *store, const SearchQuery *query, const char *project, int offset,
                        int most);
void found_titles_clear(FoundTitles *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FoundTitles, found_titles_clear)
