#include "web/pages/paging.h"

#include "model/error.h"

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
    gboolean has_previous = paging.number > 1, has_next = end < count;
    return json_pack("{sb sI sI sI so? so?}", "several", has_previous || has_next, "count",
                     (json_int_t)count, "first", (json_int_t)MIN(paging_offset(paging) + 1, count),
                     "last", (json_int_t)MIN(end, count), "previous",
                     has_previous ? json_integer(paging.number - 1) : NULL, "next",
                     has_next ? json_integer(paging.number + 1) : NULL);
}
