#include "web/pages/pages.h"

#include "store/inbox.h"
#include "web/pages/paging.h"
#include "web/pages/parts.h"
#include "web/pages/report_entry.h"

enum { REPORTS_PER_PAGE = 25 };

static json_t *source_names(const json_t *sources)
{
    json_t *names = json_array();
    for (size_t i = 0; i < json_array_size(sources); i++)
        json_array_append(names, json_object_get(json_array_get(sources, i), "name"));
    return names;
}

json_t *page_inbox(const Visit *visit, GError **error)
{
    const InboxFilter filter = {visit_parameter(visit, "project"), visit_parameter(visit, "source"),
                                visit_parameter(visit, "verdict"),
                                visit_parameter(visit, "before")};
    if (!visit_check_choice(visit, "verdict", (const char *[]){"new", "known", NULL}, error))
        return NULL;
    g_autoptr(GPtrArray) ids = inbox_ids(visit->store, &filter, REPORTS_PER_PAGE + 1);
    json_t *reports = json_array();
    for (guint i = 0; i < MIN(ids->len, REPORTS_PER_PAGE); i++)
        json_array_append_new(reports, report_entry(visit, ids->pdata[i], NULL));
    const char *next = ids->len > REPORTS_PER_PAGE ? ids->pdata[REPORTS_PER_PAGE - 1] : NULL;
    return json_pack("{s{so so so so} so so sO? so so}", "filter", "project",
                     part_text(filter.project), "source", part_text(filter.source), "verdict",
                     part_text(filter.verdict), "before", part_text(filter.before), "projects",
                     part_projects(visit->store), "sources", source_names(visit->sources),
                     "failing",
                     sources_any_fails(visit->sources) ? json_array_get(visit->sources, 0) : NULL,
                     "reports", reports, "next", part_text(next));
}
