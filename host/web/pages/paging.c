#include "web/pages/paging.h"

#include "model/error.h"
#include "web/pages/parts.h"

enum { LAST_PAGE = 1000000 };

gboolean paging_read(Paging *paging, const Visit *visit, const char *parameter, int size,
                     GError **error)
{
    const char *text = visit_parameter(visit, parameter);
    guint64 number = 1;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, LAST_PAGE, &number, NULL))
        return fail(error, ERROR_INPUT, "\"%s\" must be a number from 1", parameter);
    *paging = (Paging){(int)number, size};
    return TRUE;
}

json_t *paging_to_json(Paging paging, gint64 count)
{
    gint64 end = paging_offset(paging) + paging.size;
    return json_pack("{sb sI sI sI so? so?}", "several",
                     paging.number > 1 ||
                             end<count, "count", (json_int_t)count, "first",
                                 (json_int_t)MIN(paging_offset(paging) + 1, count), "last",
                                 (json_int_t)MIN(end, count), "previous", paging.number> 1
                         ? json_integer(paging.number - 1)
                         : NULL,
                     "next", end < count ? json_integer(paging.number + 1) : NULL);
}

json_t *visit_filter(const Visit *visit, const char *const *names)
{
    json_t *filter = json_object();
    for (; *names; names++)
        json_object_set_new(filter, *names, part_text(visit_parameter(visit, *names)));
    return filter;
}

gboolean visit_check_choice(const Visit *visit, const char *name, const char *const *choices,
                            GError **error)
{
    const char *value = visit_parameter(visit, name);
    if (!value || g_strv_contains(choices, value))
        return TRUE;
    g_autofree char *list = g_strjoinv("\" or \"", (char **)choices);
    return fail(error, ERROR_INPUT, "\"%s\" must be \"%s\"", name, list);
}
