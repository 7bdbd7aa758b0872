#include "web/pages/pages.h"

#include "backlog/clusters.h"
#include "backlog/twins.h"
#include "model/reason.h"
#include "model/text.h"
#include "store/inbox.h"
#include "web/pages/paging.h"
#include "web/pages/parts.h"

enum { CLUSTERS_PER_PAGE = 20, MOST_ISSUES = 12, EXCERPT_CHARACTERS = 240 };

json_t *duplicates_survey(Engine *reader, Progress progress, GError **error)
{
    return twins_find(reader, NULL, progress, error);
}

static json_t *card_of(const Visit *visit, const char *id)
{
    json_t *card = inbox_heading(visit->store, id);
    g_autoptr(Report) report = store_report(visit->store, id, AUDIENCE_PRIVATE);
    /* The failure stands for the log. */
    char *log = report->body ? strstr(report->body, "```") : NULL;
    if (log)
        *log = '\0';
    g_autofree char *hidden = redact(visit->redactor, report->body ? report->body : "");
    g_autofree char *excerpt = text_one_line(hidden, EXCERPT_CHARACTERS);
    json_object_update_new(card,
                           json_pack("{so so so}", "author", part_text(report->author), "excerpt",
                                     text_to_json(excerpt), "failure", part_first_failure(report)));
    return card;
}

static json_t *cluster_for(const Visit *visit, const GPtrArray *cluster)
{
    json_t *json =
        cluster_to_json(visit->store, cluster, visit->wants_json ? reason_to_text : g_strdup);
    if (!json)
        return NULL;
    const json_t *ids = json_object_get(json, "issues");
    size_t shown = MIN(json_array_size(ids), MOST_ISSUES);
    json_object_set_new(json, "size", json_integer((json_int_t)json_array_size(ids)));
    json_t *cards = json_array();
    for (size_t i = 0; i < shown; i++)
        json_array_append_new(cards, card_of(visit, json_string_value(json_array_get(ids, i))));
    json_object_update_new(
        json,
        json_pack("{sO? so si}", "other", json_array_size(ids) == 2 ? json_array_get(ids, 1) : NULL,
                  "reports", cards, "left_out", (int)(json_array_size(ids) - shown)));
    return json;
}

json_t *page_duplicates(const Visit *visit, GError **error)
{
    Paging paging;
    if (!paging_read(&paging, visit, "page", CLUSTERS_PER_PAGE, error))
        return NULL;
    json_auto_t *twins = NULL;
    json_t *json = survey_consult(visit->surveys->duplicates, visit->reader, &twins);
    g_autoptr(GPtrArray) clusters = clusters_of(twins, visit_parameter(visit, "project"));
    json_t *shown = json_array();
    for (int i = paging_offset(paging); i < MIN((int)clusters->len, paging.number * paging.size);
         i++)
        json_array_append_new(shown, cluster_for(visit, clusters->pdata[i]));
    json_object_update_new(json, json_pack("{so so so so}", "filter",
                                           visit_filter(visit, (const char *[]){"project", NULL}),
                                           "projects", part_projects(visit->store), "clusters",
                                           shown, "pages", paging_to_json(paging, clusters->len)));
    return json;
}
