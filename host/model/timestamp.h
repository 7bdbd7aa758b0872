/* Times are seconds since the epoch. Zero is unknown. */
#pragma once

#include <glib.h>

#define SECONDS_PER_HOUR ((gint64)3600)
#define SECONDS_PER_DAY ((gint64)86400)

gint64 timestamp_now(void);
/* Reads an ISO 8601 time or date, in UTC unless it says otherwise. */
gboolean timestamp_parse(const char *text, gint64 *time);
/* The same, or a period back from now, such as 90m, 24h, 7d or 2w. */
gboolean timestamp_parse_since(const char *text, gint64 *time);
/* Formats in UTC as g_date_time_format does. The caller frees the result. */
char *timestamp_format(gint64 time, const char *format);
char *timestamp_to_iso(gint64 time);
