#include "web/pages/pages.h"

#include "web/pages/failure_list.h"
#include "web/pages/parts.h"

enum { FAILURES_PER_PAGE = 50 };

json_t *page_failures(const Visit *visit, GError **error)
{
    json_t *json = failure_list(visit, NULL, FAILURES_PER_PAGE, error);
    json_object_set_new(json, "projects", part_projects(visit->store));
    json_object_set_new(json, "filtered", json_boolean(g_hash_table_size(visit->exchange->query)));
    return json;
}
