/* The tasks that a person asks for: one issue, or a trial of the query. */
#include "batch.h"
#include "entries.h"
#include "search.h"

#include <string.h>

static void batch_free(void *batch)
{
    batch_clear(batch);
    g_free(batch);
}

static void expect_issue(void *pointer)
{
    const Batch *batch = pointer;
    if (!json_object_size(batch->issues))
        flow_fail(batch->flow, CM_GONE, "there is no such issue, or it needs a login");
}

void jira_fetch(void *self, CmTask *task, const char *url, const char *linked_from G_GNUC_UNUSED)
{
    Flow *flow = jira_flow_new(self, task);
    const char *page = strstr(url, "/browse/");
    const char *name = page ? page + strlen("/browse/") : "";
    g_autofree char *key = g_ascii_strup(name, (gssize)strcspn(name, "/?#"));
    Batch *batch = g_new(Batch, 1);
    batch_init(batch, flow);
    batch_add_key(batch, key);
    flow_then_with(flow, batch_complete, batch, NULL);
    flow_then_with(flow, expect_issue, batch, batch_free);
    flow_run(flow);
}

static void checked(void *context, Answer *answer)
{
    Flow *flow = context;
    if (answer->problem) {
        answer_fail(flow, answer);
        return;
    }
    gint64 count =
        MAX(number_at(answer->json, "total"), (gint64)json_array_size(search_issues(answer)));
    g_autofree char *finding =
        g_strdup_printf("the query finds %s%" G_GINT64_FORMAT " %s",
                        flow->jira->cloud && search_has_more(flow->jira, answer, 0) ? "over " : "",
                        count, count == 1 ? "issue" : "issues");
    flow_set_result(flow, CM_DONE, finding);
}

void jira_check(void *self, CmTask *task)
{
    Flow *flow = jira_flow_new(self, task);
    flow_then(flow, jira_confirm_login, NULL);
    search_then(flow, &(SearchTerms){.jql = flow->jira->jql, .fields = "updated"}, checked, flow);
    flow_run(flow);
}
