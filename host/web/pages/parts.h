/* The pieces of data that several pages show. The caller owns what is returned. */
#pragma once

#include "engine/ask.h"
#include "web/pages/pages.h"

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
/* A stored report's heading, verdict, comment and what people decided, or NULL. `triage` is set if
 * it is not NULL. */
json_t *part_report(const Visit *visit, const char *id, json_t **triage);
/* Adds the match, component and assignee that the bot is sure enough of. Each of the triage's
 * matches gains its `subject`, and whether people have `confirmed` it. */
void part_add_guesses(json_t *json, const Report *report, const json_t *triage);
/* How a failure stands, with its `rate` of runs and the headings of its `issue` and its
 * `since_run`. */
json_t *part_failure(Store *store, const Failure *failure);
/* The id of the one report that a person means by an id, an address or a number. A number is looked
 * for in `project` first, which may be NULL, and means an issue before a build. */
char *part_find_report(Store *store, const char *name, const char *project, GError **error);
