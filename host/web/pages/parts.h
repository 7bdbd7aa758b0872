/* The pieces of data that several pages show. The caller owns what is returned. */
#pragma once

#include "engine/ask.h"
#include "web/pages/pages.h"

/* The days that the charts show. */
typedef struct {
    gint64 since;
    gboolean ends_today;
} Period;

/* The last 30 days; or, if they hold no report, the 30 that end with the newest one. */
Period period_of(Store *store);
json_t *period_to_json(Period period);

/* JSON null for NULL. */
json_t *part_text(const char *text);
/* Shortens the list to `most`, and says whether it was longer. */
gboolean part_cut(GPtrArray *list, int most);
json_t *part_projects(Store *store);
/* The headings of those that are stored. */
json_t *part_headings(Store *store, const GPtrArray *ids);
/* A triage in which each match has its report's heading. Those no longer stored are left out. */
json_t *part_triage(const Visit *visit, const Triage *triage);
/* What names the report's most important failure, or JSON null. */
json_t *part_first_failure(Store *store, const Report *report);
/* A stored report's heading, verdict, comment and what people decided, or NULL. `triage` is set if
 * it is not NULL. */
json_t *part_report(const Visit *visit, const char *id, json_t **triage);
/* Adds the match, component and assignee that the bot is sure enough of. */
void part_add_guesses(json_t *json, const json_t *triage);
/* A failure's counts, days, trend and issue, or NULL. */
json_t *part_failure(Store *store, const char *fingerprint, Period period);
json_t *part_failures(Store *store, const GPtrArray *fingerprints, Period period);
