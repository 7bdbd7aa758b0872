#include "common/payload.h"

const char *find_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

const char *text_at(const json_t *object, const char *key)
{
    const char *text = find_text(object, key);
    return text ? text : "";
}

gint64 number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

gboolean flag_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

gint64 time_at(const json_t *object, const char *key)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text_at(object, key), utc);
    return time ? g_date_time_to_unix(time) : 0;
}

json_t *object_at(json_t *object, const char *key)
{
    if (!json_is_object(json_object_get(object, key)))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

json_t *list_at(json_t *object, const char *key)
{
    if (!json_is_array(json_object_get(object, key)))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

gboolean list_has_text(const json_t *list, const char *text)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (g_strcmp0(json_string_value(json_array_get(list, i)), text) == 0)
            return TRUE;
    return FALSE;
}

void list_add_text(json_t *list, const char *text)
{
    if (text && !list_has_text(list, text))
        json_array_append_new(list, json_string(text));
}

void set_text(json_t *object, const char *key, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    if (valid)
        json_object_set_new(object, key, json_string_nocheck(valid));
    else
        json_object_del(object, key);
}

void set_number(json_t *object, const char *key, gint64 number)
{
    json_object_set_new(object, key, json_integer(number));
}

void set_flag(json_t *object, const char *key, gboolean flag)
{
    json_object_set_new(object, key, json_boolean(flag));
}

void set_time(json_t *object, const char *key, gint64 seconds)
{
    const gint64 year_10000 = 253402300800;
    if (seconds <= 0 || seconds >= year_10000)
        return;
    g_autofree char *text = format_time(seconds);
    set_text(object, key, text);
}

void copy_text(json_t *object, const char *key, const json_t *from, const char *from_key)
{
    json_t *value = json_object_get(from, from_key);
    json_object_set(object, key, json_is_string(value) ? value : json_null());
}

gint64 seconds_now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

char *format_time(gint64 seconds)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds);
    return time ? g_date_time_format_iso8601(time) : g_strdup("1970-01-01T00:00:00Z");
}
