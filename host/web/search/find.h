/* Finds the reports and the failures that a query means. `project` may be NULL. */
#pragma once

#include "store/database.h"
#include "web/search/search_query.h"

/* Beside the failures' own words, the text of this many of the newest failed reports is read. */
enum { SEARCHED_REPORTS = 5000 };

/* The ids of the reports that the line names by its id, its number or its address. */
GPtrArray *find_named_reports(Store *store, const char *line, const char *project);

typedef struct {
    GArray *keys; /* for search_report_id: whole titles first, and then the newest */
    guint whole;  /* how many titles are the query */
} FoundTitles;
FoundTitles find_titles(Store *store, const SearchQuery *query, const char *project);

typedef struct {
    char *keys;         /* of SearchWords, as a JSON list */
    char *keys_by_text; /* those of them that only a report's text led to */
    gboolean loosely;   /* no failure's own words have all of the query */
    gboolean text_left; /* older reports' text was not read */
} FoundWords;
FoundWords find_words(Store *store, const SearchQuery *query, const char *project);
