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
    g_autofree char *hidden = redact(visit->redactor, text_or(report->body, ""));
    g_autofree char *excerpt = text_one_line(hidden, EXCERPT_CHARACTERS);
    json_object_update_new(card,
                           json_pack("{so so so}", "author", part_text(report->author), "excerpt",
                                     text_to_json(excerpt), "failure", part_first_failure(report)));
    return card;
}

static void add_cards(json_t *json, const Visit *visit)
{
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
}

/* Leaves out the clusters that people have dealt with since the survey. Those past the start of the
 * next page are counted unchecked, since a check reads their issues. */
static json_t *page_of_clusters(const Visit *visit, const GPtrArray *clusters, Paging paging,
                                guint *count)
{
    json_t *shown = json_array();
    int standing = 0, end = paging_offset(paging) + paging.size;
    *count = clusters->len;
    for (guint i = 0; i < clusters->len && standing <= end; i++) {
        json_auto_t *cluster = cluster_to_json(visit->store, clusters->pdata[i],
                                               visit->wants_json ? reason_to_text : g_strdup);
        if (!cluster) {
            --*count;
        } else if (++standing > paging_offset(paging) && standing <= end) {
            add_cards(cluster, visit);
            json_array_append(shown, cluster);
        }
    }
    return shown;
}

json_t *page_duplicates(const Visit *visit, GError **error)
{
    Paging paging;
    if (!paging_read(&paging, visit, "page", CLUSTERS_PER_PAGE, error))
        return NULL;
    json_auto_t *twins = NULL;
    json_t *json = survey_consult(visit->surveys->duplicates, visit->reader, &twins);
    g_autoptr(GPtrArray) clusters = clusters_of(twins, visit_parameter(visit, "project"));
    guint count;
    json_t *shown = page_of_clusters(visit, clusters, paging, &count);
    json_object_update_new(json, json_pack("{so so so so}", "filter",
                                           visit_filter(visit, (const char *[]){"project", NULL}),
                                           "projects", part_projects(visit->store), "clusters",
                                           shown, "pages", paging_to_json(paging, count)));
    return json;
}
