/* What a person typed or pasted in the search box, and whether a text fits it. */
#pragma once

#include "model/signature.h"

typedef struct SearchQuery SearchQuery;

/* `line` has single spaces. `signatures` are what extraction reads in it. */
SearchQuery *search_query_new(const char *line, const GPtrArray *signatures);
void search_query_free(SearchQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchQuery, search_query_free)

const char *search_query_line(const SearchQuery *query);
/* Whether it is more than a bare word. */
gboolean search_query_is_a_line(const SearchQuery *query);
/* Whether a failure's SearchWords have each term, or all that extraction read in the query. */
gboolean search_query_fits_words(const SearchQuery *query, const char *words);
/* The longest line of SearchWords that the query spells out with additions, as a log's line spells
 * a frame with its arguments and its file. Returns that line's letters, or 0 if there is none. */
guint search_query_spells(const SearchQuery *query, const char *words);
/* Whether one line of a stored text has each term. */
gboolean search_query_fits_text(const SearchQuery *query, const char *stored);

typedef enum { TITLE_MISSES, TITLE_HAS_TERMS, TITLE_IS_QUERY } TitleFit;
TitleFit search_query_fits_title(const SearchQuery *query, const char *title);
