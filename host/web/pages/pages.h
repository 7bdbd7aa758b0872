/* Each page's data, which is its JSON and fills its template. docs/dashboard.md lists the keys. */
#pragma once

#include "web/pages/visit.h"

/* NULL without `error` means that there is no such thing. */
json_t *page_today(const Visit *visit, GError **error);
json_t *page_inbox(const Visit *visit, GError **error);
json_t *page_report(const Visit *visit, GError **error);
json_t *page_failures(const Visit *visit, GError **error);
json_t *page_failure(const Visit *visit, GError **error);
json_t *page_duplicates(const Visit *visit, GError **error);
json_t *page_history(const Visit *visit, GError **error);
json_t *page_search(const Visit *visit, GError **error);
json_t *page_accuracy(const Visit *visit, GError **error);
json_t *page_sources(const Visit *visit, GError **error);

json_t *accuracy_survey(Engine *reader, Progress progress, GError **error);
json_t *duplicates_survey(Engine *reader, Progress progress, GError **error);

/* On the loop: how each source stands, the failing ones first. */
json_t *sources_observe(const Bot *bot);
gboolean sources_any_fails(const json_t *sources);
gboolean sources_any_posts(const json_t *sources);
