/* Failures as the pages list them. The caller owns the results. */
#pragma once

#include "model/failure.h"
#include "web/pages/period.h"
#include "web/search/failure_words.h"

/* How a failure stands, with its counts, chart and trend in the visit's `project`, and the heading
 * of its issue. */
json_t *failure_entry(const Visit *visit, const Failure *failure, Period period);
/* One page of the failures that fit the visit's parameters: `failures`, `count`, `pages`, `more`,
 * `period`, `filter` and `sort`. `found` is a search's, or NULL. */
json_t *failure_list(const Visit *visit, const FoundWords *found, int page_size, GError **error);
