/* Finds the failures that fit a query. `project` may be NULL. */
#pragma once

#include "store/search_words.h"
#include "web/search/search_query.h"

/* Beside the failures' own words, the text of at most this many reports is read: the newest that
 * seem to have each word of the query. */
enum { MOST_TEXTS_READ = 1000 };

typedef struct {
    WordKeys *keys;
    WordKeys *keys_by_text; /* those of them that only a report's text led to */
    gboolean loosely;       /* no failure's own words have all of the query */
    gboolean text_left;     /* older reports' text was not read */
} FoundWords;
FoundWords find_words(Store *store, const SearchQuery *query, const char *project);
void found_words_clear(FoundWords *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FoundWords, found_words_clear)
