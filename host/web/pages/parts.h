/* The pieces of data that several pages show. The caller owns what is returned. */
#pragma once

#include "engine/ask.h"
#include "web/pages/visit.h"

/* JSON null for NULL. */
json_t *part_text(const char *text);
/* JSON null for 0. */
json_t *part_time(gint64 time);
/* A report's heading; or its id and `absent`, if it is not stored. */
json_t *part_name_report(Store *store, const char *id);
/* Shortens the list to `most`, and says whether it was longer. */
gboolean part_cut(GPtrArray *list, int most);
json_t *part_projects(Store *store);
/* The headings of those that are stored. */
json_t *part_headings(Store *store, const GPtrArray *ids);
/* A triage in which each match has its report's heading. Those no longer stored are left out. */
json_t *part_triage(const Visit *visit, const Triage *triage);
/* What names the report's most important failure, or JSON null. */
json_t *part_first_failure(const Report *report);
/* How a failure stands, with its `rate` of runs and the headings of its `issue` and its
 * `since_run`. */
json_t *part_failure(Store *store, const Failure *failure);
