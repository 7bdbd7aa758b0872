/* People's decisions as the pages show them. The caller owns the results. */
#pragma once

#include "store/decision_log.h"
#include "web/pages/pages.h"

/* The newest that fit. */
json_t *history_of(Store *store, DecisionFilter filter);
/* The report's decision with that key, or NULL. */
json_t *history_entry(Store *store, const char *report, const char *key);
