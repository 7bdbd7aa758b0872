/* The texts that a search goes through, public and private alike. The caller owns the results. */
#pragma once

#include "store/database.h"

typedef gboolean (*TextTest)(const char *text, void *context);
typedef void (*TextVisitor)(gint64 key, const char *text, void *context);

/* Visits each SearchWords that is stored. */
void search_each_words(Store *store, TextVisitor visit, void *context);
/* Visits each report's title, the newest first. `project` may be NULL. */
void search_each_title(Store *store, const char *project, TextVisitor visit, void *context);
/* The id of the report whose title was visited with this key. */
char *search_report_id(Store *store, gint64 key);
/* The ids that end in `ending`, after a sign such as # or /. Issues come first. */
GPtrArray *search_ids_ending(Store *store, const char *ending, const char *project, int most);

/* The ids of the newest reports that have a failure. */
GPtrArray *search_failed_reports(Store *store, const char *project, int most);
/* Whether the report's body, or one of its comments or attachments, passes the test. */
gboolean search_report_text(Store *store, const char *id, TextTest test, void *context);
/* The keys of the SearchWords of a report's occurrences, as gint64. */
GArray *search_keys_of_report(Store *store, const char *id);
