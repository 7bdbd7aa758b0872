#include "web/pages/pages.h"

#include "engine/digest.h"
#include "model/error.h"
#include "model/timestamp.h"
#include "store/inbox.h"
#include "store/trends.h"
#include "web/pages/paging.h"
#include "web/pages/parts.h"

enum { FAILURES_PER_PAGE = 50, MOST_MACHINES = 4, MOST_BUILDS = 5, MOST_UNEXPLAINED = 20 };

static json_t *newest_builds(Store *store, const json_t *ids)
{
    json_t *builds = json_array();
    for (size_t i = json_array_size(ids); i-- > 0 && json_array_size(builds) < MOST_BUILDS;)
        json_array_append_new(builds,
                              inbox_heading(store, json_string_value(json_array_get(ids, i))));
    return builds;
}

/* In JSON, the digest's own keys stay as they are. */
static void add_details(json_t *entry, const Visit *visit, gint64 since)
{
    Store *store = visit->store;
    g_autoptr(Failure) failure = failure_from_json(entry);
    json_auto_t *standing = part_failure(store, failure);
    const json_t *builds = json_object_get(entry, "builds");
    json_t *machines = trends_machines(store, failure->id, visit_parameter(visit, "project"), since,
                                       MOST_MACHINES);
    json_int_t names = json_integer_value(json_object_get(json_array_get(machines, 0), "names"));
    size_t count = json_array_size(builds);
    json_object_update_new(entry,
                           json_pack("{si so si so sI}", "build_count", (int)count, "newest_builds",
                                     newest_builds(store, builds), "older_builds",
                                     (int)(count - MIN(count, MOST_BUILDS)), "machines", machines,
                                     "machines_left_out", MAX(names - MOST_MACHINES, 0)));
    json_object_update_missing(entry, standing);
    if (!visit->wants_json)
        json_object_set(entry, "issue", json_object_get(standing, "issue"));
}

static json_t *page_of_failures(const Visit *visit, const json_t *all, Paging paging, gint64 since)
{
    json_t *page = json_array();
    const json_t *last_group = NULL;
    for (int i = paging_offset(paging); i < paging.number * paging.size && json_array_get(all, i);
         i++) {
        json_t *entry = json_array_get(all, i);
        const json_t *group = json_object_get(entry, "group");
        add_details(entry, visit, since);
        json_object_set_new(entry, "opens_group", json_boolean(!json_equal(group, last_group)));
        last_group = group;
        json_array_append(page, entry);
    }
    return page;
}

static json_t *unmuted(const json_t *failures)
{
    json_t *kept = json_array();
    for (size_t i = 0; i < json_array_size(failures); i++)
        if (!json_is_true(json_object_get(json_array_get(failures, i), "muted")))
            json_array_append(kept, json_array_get(failures, i));
    return kept;
}

json_t *page_today(const Visit *visit, GError **error)
{
    const char *project = visit_parameter(visit, "project"),
               *text = visit_parameter(visit, "since");
    gint64 since = 0;
    Paging paging;
    if (!timestamp_parse_since(text ? text : "24h", &since)) {
        fail(error, ERROR_INPUT, "\"since\" must be a period such as 24h or 7d, or a date");
        return NULL;
    }
    if (!paging_read(&paging, visit, "page", FAILURES_PER_PAGE, error))
        return NULL;
    json_t *json = digest_gather(visit->store, AUDIENCE_PRIVATE, project, since);
    json_auto_t *all = unmuted(json_object_get(json, "failures"));
    size_t muted = json_array_size(json_object_get(json, "failures")) - json_array_size(all);
    json_object_set_new(json, "muted_count", json_integer((json_int_t)muted));
    json_t *unexplained = json_object_get(json, "unexplained");
    int unexplained_count = (int)json_array_size(unexplained);
    while (!visit->wants_json && json_array_size(unexplained) > MOST_UNEXPLAINED)
        json_array_remove(unexplained, 0);
    gint64 last = inbox_last_failed_build(visit->store, project);
    g_autofree char *last_day = last ? timestamp_format(last, "%F") : NULL;
    json_object_update_new(
        json, json_pack("{so so so so si so sb}", "pages",
                        paging_to_json(paging, (gint64)json_array_size(all)), "failures",
                        page_of_failures(visit, all, paging, since), "filter",
                        visit_filter(visit, (const char *[]){"project", "since", NULL}), "projects",
                        part_projects(visit->store), "unexplained_count", unexplained_count,
                        "last_red_day", part_text(last_day), "trouble",
                        sources_any_fails(visit->sources)));
    return json;
}
