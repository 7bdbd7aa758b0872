/* The days that a page counts and charts. */
#pragma once

#include "web/pages/pages.h"

typedef struct {
    gint64 since, until; /* midnights in UTC */
    gint64 lately;       /* where its last quarter or so begins, which shows a trend */
    int days_per_bar;
    gboolean chosen; /* by the visitor */
} Period;

/* Reads the parameters `days` and `to`. By default it is the last 30 days; or, if `newest` is
 * before those, the 30 that end with it. */
gboolean period_read(Period *period, const Visit *visit, gint64 newest, GError **error);
/* The time of the newest report in the visit's `project`, or in any. */
gint64 period_newest_report(const Visit *visit);
int period_bars(Period period);
/* The bar that a time within the period falls in. */
int period_bar_of(Period period, gint64 time);
json_t *period_to_json(Period period);
