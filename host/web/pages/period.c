#include "web/pages/period.h"

#include "model/error.h"
#include "model/timestamp.h"
#include "store/inbox.h"

enum { USUAL_DAYS = 30, USUAL_LATE_DAYS = 7, MOST_DAYS = 36600, MOST_BARS = 61 };

static gint64 day_after(gint64 time)
{
    return (time / SECONDS_PER_DAY + 1) * SECONDS_PER_DAY;
}

static int days_of(Period period)
{
    return (int)((period.until - period.since) / SECONDS_PER_DAY);
}

gboolean period_read(Period *period, const Visit *visit, gint64 newest, GError **error)
{
    const char *length = visit_parameter(visit, "days"), *to = visit_parameter(visit, "to");
    guint64 given = USUAL_DAYS;
    if (length && !g_ascii_string_to_unsigned(length, 10, 1, MOST_DAYS, &given, NULL))
        return fail(error, ERROR_INPUT, "\"days\" must be a number from 1 to %d", MOST_DAYS);
    int days = (int)given;
    gint64 last = timestamp_now();
    if (to && !timestamp_parse(to, &last))
        return fail(error, ERROR_INPUT, "\"to\" must be a date, such as 2025-03-31");
    if (!to && newest && newest < day_after(last) - days * SECONDS_PER_DAY)
        last = newest;
    gint64 until = day_after(last);
    *period = (Period){MAX(until - days * SECONDS_PER_DAY, 0), until,
                       until - MAX(days * USUAL_LATE_DAYS / USUAL_DAYS, 1) * SECONDS_PER_DAY,
                       (days + MOST_BARS - 1) / MOST_BARS, length || to};
    return until > SECONDS_PER_DAY || fail(error, ERROR_INPUT, "\"to\" must be after 1970-01-01");
}

gint64 period_newest_report(const Visit *visit)
{
    return inbox_newest_time(visit->store, visit_parameter(visit, "project"), timestamp_now());
}

int period_bars(Period period)
{
    return (days_of(period) + period.days_per_bar - 1) / period.days_per_bar;
}

/* Only the first bar may be short. */
int period_bar_of(Period period, gint64 time)
{
    return period_bars(period) - 1 -
           (int)((period.until - 1 - time) / (period.days_per_bar * SECONDS_PER_DAY));
}

json_t *period_to_json(Period period)
{
    g_autofree char *from = timestamp_format(period.since, "%F");
    g_autofree char *to = timestamp_format(period.until - 1, "%F");
    return json_pack("{ss ss sb si si}", "from", from, "to", to, "ends_today",
                     period.until == day_after(timestamp_now()), "length", days_of(period),
                     "days_per_bar", period.days_per_bar);
}
