#include "web/pages/visit.h"

#include "model/error.h"
#include "web/pages/parts.h"

const char *visit_parameter(const Visit *visit, const char *name)
{
    const char *value = g_hash_table_lookup(visit->exchange->query, name);
    return value && *value ? value : NULL;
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
