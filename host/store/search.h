/* The texts that a search goes through, public and private alike. The caller owns the results. */
#pragma once

#include "store/search_words.h"

typedef void (*TextVisitor)(gint64 key, const char *text, void *context);

/* `project` may be NULL. Titles come the newest first, each with its report's key. */
void search_each_words(Store *store, const char *project, TextVisitor visit, void *context);
void search_each_title(Store *store, const char *project, TextVisitor visit, void *context);
char *search_id_of_key(Store *store, gint64 key);
/* The ids that end in `ending`, after a sign such as # or /. Issues come first. */
GPtrArray *search_ids_ending(Store *store, const char *ending, const char *project, int most);

/* Whether the report's body, or one of its comments or attachments, passes the test. */
gboolean search_report_text(Store *store, const char *id, const ValueTest *test);
/* Whether one of the report's occurrences has one of the keys. */
gboolean search_report_has_key(Store *store, const char *id, const WordKeys *keys);
/* Adds the keys of the report's occurrences to the set. */
void search_keys_of_report(Store *store, const char *id, WordKeys *keys);
