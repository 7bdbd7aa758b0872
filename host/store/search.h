/* The texts that a search goes through, public and private alike. The caller owns the results. */
#pragma once

#include "store/search_words.h"

typedef void (*WordsVisitor)(gint64 key, const char *words, void *context);

void search_each_words(Store *store, WordsVisitor visit, void *context);
/* The ids of the reports whose titles pass. They are tested the newest first. `project` may be
 * NULL. */
GPtrArray *search_titles(Store *store, const char *project, const ValueTest *test);
/* The ids that end in `ending`, after a sign such as # or /. Issues come first. */
GPtrArray *search_ids_ending(Store *store, const char *ending, const char *project, int most);

/* Whether the report's body, or one of its comments or attachments, passes the test. */
gboolean search_report_text(Store *store, const char *id, const ValueTest *test);
/* Whether one of the report's occurrences has one of the keys. */
gboolean search_report_has_key(Store *store, const char *id, const WordKeys *keys);
/* Adds the keys of the report's occurrences to the set. */
void search_keys_of_report(Store *store, const char *id, WordKeys *keys);
