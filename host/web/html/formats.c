#include "web/html/formats.h"

#include <math.h>
#include <string.h>

#include "evaluate/text.h"
#include "model/text.h"
#include "model/timestamp.h"

enum { DAYS_TOLD_AS_AGO = 30 };

static char *as_number(const json_t *value)
{
    GString *digits = g_string_new(NULL);
    g_string_printf(digits, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    for (gssize at = (gssize)digits->len - 3; at > 0; at -= 3)
        g_string_insert_c(digits, at, ',');
    return g_string_free(digits, FALSE);
}

static char *as_plain(const json_t *value)
{
    return json_is_integer(value) ? as_number(value) : text_from_json(value);
}

static char *as_plural(const json_t *count)
{
    return g_strdup(json_integer_value(count) == 1 ? "" : "s");
}

static char *escape_for_query(const json_t *value)
{
    if (json_is_integer(value))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    g_autofree char *text = text_from_json(value);
    return g_uri_escape_string(text, NULL, FALSE);
}

/* An object gives "name=value&" for each of its texts. */
static char *as_query(const json_t *value)
{
    if (!json_is_object(value))
        return escape_for_query(value);
    GString *query = g_string_new(NULL);
    const char *name;
    json_t *each;
    json_object_foreach ((json_t *)value, name, each) {
        g_autofree char *escaped = json_is_string(each) ? escape_for_query(each) : NULL;
        if (escaped)
            g_string_append_printf(query, "%s=%s&", name, escaped);
    }
    return g_string_free(query, FALSE);
}

static char *as_percent(const json_t *fraction)
{
    return g_strdup_printf("%ld%%", lround(100 * json_number_value(fraction)));
}

/* As in a comment, a probability is never certain. */
static char *as_chance(const json_t *probability)
{
    long percent = lround(100 * json_number_value(probability));
    return percent < 1 ? g_strdup("<1%") : g_strdup_printf("%ld%%", MIN(percent, 99));
}

static char *as_share(const json_t *share)
{
    return evaluation_share_to_text(share, FALSE);
}

static char *as_commits(const json_t *range)
{
    g_autofree char *text = text_from_json(range);
    g_auto(GStrv) parts = g_regex_split_simple("\\b([0-9a-f]{7})[0-9a-f]{33}\\b", text, 0, 0);
    return g_strjoinv("", parts);
}

static gint64 time_of(const json_t *value)
{
    gint64 time = 0;
    timestamp_parse(json_string_value(value), &time);
    return time;
}

static char *as_date(const json_t *value)
{
    return timestamp_format(time_of(value), "%-d %b %Y");
}

static char *as_time(const json_t *value)
{
    return timestamp_format(time_of(value), "%-d %b %Y, %R UTC");
}

static char *as_ago(const json_t *value)
{
    gint64 seconds = timestamp_now() - time_of(value);
    if (seconds < -60 || seconds > DAYS_TOLD_AS_AGO * SECONDS_PER_DAY)
        return as_date(value);
    if (seconds < 60)
        return g_strdup("just now");
    if (seconds < SECONDS_PER_HOUR)
        return g_strdup_printf("%d min ago", (int)(seconds / 60));
    if (seconds < 2 * SECONDS_PER_DAY)
        return g_strdup_printf("%d h ago", (int)(seconds / SECONDS_PER_HOUR));
    return g_strdup_printf("%d days ago", (int)(seconds / SECONDS_PER_DAY));
}

static const struct {
    const char *name;
    char *(*write)(const json_t *value);
} formats[] = {
    {NULL, as_plain},      {"s", as_plural},        {"query", as_query}, {"percent", as_percent},
    {"chance", as_chance}, {"share", as_share},     {"date", as_date},   {"time", as_time},
    {"ago", as_ago},       {"commits", as_commits},
};

char *format_value(const char *format, const json_t *value)
{
    if (!value || json_is_null(value))
        return g_strdup("");
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_strcmp0(formats[i].name, format) == 0)
            return formats[i].write(value);
    g_error("there is no format named %s", format);
}

void append_escaped(GString *html, const char *text, gssize length)
{
    g_autofree char *escaped = g_markup_escape_text(text, length);
    g_string_append(html, escaped);
}

void append_breakable(GString *html, const json_t *value)
{
    g_autofree char *text = format_value(NULL, value);
    const char *start = text;
    for (const char *at = text; *at; at++) {
        if (strchr(".:/", *at) && g_ascii_isalpha(at[1])) {
            append_escaped(html, start, at + 1 - start);
            g_string_append(html, "<wbr>");
            start = at + 1;
        }
    }
    append_escaped(html, start, -1);
}
