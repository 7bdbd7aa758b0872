/* Finds the reports and the failures that a query means. `project` may be NULL. */
#pragma once

#include "store/search_words.h"
#include "web/search/search_query.h"

/* Beside the failures' own words, the text of at most this many reports is read: the newest that
 * seem to have each word of the query. */
enum { MOST_TEXTS_READ = 1000 };

/* The ids of the reports that the line names by its id, its number or its address. */
GPtrArray *find_named_reports(Store *store, const char *line, const char *project);

typedef struct {
    GPtrArray *whole;  /* the ids of the newest reports whose title is the query, up to `most` */
    GPtrArray *others; /* the same for the other titles that fit, less the first `offset` */
    int other_count;
} FoundTitles;
FoundTitles find_titles(Store *store, const SearchQuery *query, const char *project, int offset,
                        int most);
void found_titles_clear(FoundTitles *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FoundTitles, found_titles_clear)

typedef struct {
    WordKeys *keys;
    WordKeys *keys_by_text; /* those of them that only a report's text led to */
    gboolean loosely;       /* no failure's own words have all of the query */
    gboolean text_left;     /* older reports' text was not read */
} FoundWords;
FoundWords find_words(Store *store, const SearchQuery *query, const char *project);
void found_words_clear(FoundWords *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FoundWords, found_words_clear)
