#include "model/timestamp.h"

#include <string.h>
#include <time.h>

gint64 timestamp_now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

gboolean timestamp_parse(const char *text, gint64 *time)
{
    gboolean date_alone = strlen(text) == strlen("2024-05-01");
    g_autofree char *full = g_strconcat(text, date_alone ? "T00:00:00" : "", NULL);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) parsed = g_date_time_new_from_iso8601(full, utc);
    /* An offset can take it out of the years that can be written. */
    g_autoptr(GDateTime) in_utc = parsed ? g_date_time_to_utc(parsed) : NULL;
    if (in_utc)
        *time = g_date_time_to_unix(in_utc);
    return in_utc != NULL;
}

gboolean timestamp_parse_since(const char *text, gint64 *time)
{
    static const char units[] = "mhdw";
    static const gint64 seconds[] = {60, SECONDS_PER_HOUR, SECONDS_PER_DAY, 7 * SECONDS_PER_DAY};
    if (!g_regex_match_simple("^\\d{1,6}[mhdw]\\z", text, G_REGEX_RAW, 0))
        return timestamp_parse(text, time);
    char *unit = NULL;
    gint64 count = g_ascii_strtoll(text, &unit, 10);
    *time = MAX(timestamp_now() - count * seconds[strchr(units, *unit) - units], 1);
    return TRUE;
}

char *timestamp_format(gint64 time, const char *format)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(time);
    return moment ? g_date_time_format(moment, format) : g_strdup("");
}

char *timestamp_to_iso(gint64 time)
{
    struct tm parts;
    char text[32];
    if (!gmtime_r(&(time_t){time}, &parts) || parts.tm_year < 1 - 1900 ||
        parts.tm_year > 9999 - 1900)
        return g_strdup("");
    return g_strndup(text, strftime(text, sizeof text, "%04Y-%m-%dT%H:%M:%SZ", &parts));
}
