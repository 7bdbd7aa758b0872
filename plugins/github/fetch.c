/* Reads the issue at an address, for `crashmatch triage URL`. It may be in any repository. */
#include "github/api/auth.h"
#include "github/entries.h"
#include "github/links.h"
#include "github/tracker/comments.h"
#include "github/tracker/issues.h"
#include "github/tracker/repository.h"

static void emit_report(Flow *flow, json_t *found)
{
    const json_t *described = json_object_get(found, "repository");
    json_t *report =
        issue_event(flow, text_at(described, "full_name"), json_object_get(found, "issue"));
    json_t *comments = json_array();
    size_t i;
    json_t *comment;
    json_array_foreach (json_object_get(found, "comments"), i, comment)
        if (json_is_object(comment))
            json_array_append_new(comments, comment_event(flow, comment));
    json_object_set_new(report, "comments", comments);
    repository_emit_project(flow, described);
    flow_emit(flow, "report", report);
}

static void on_repository(Flow *flow, const Reply *reply, json_t *found)
{
    json_object_set(found, "repository", reply->json);
    flow_then(flow, emit_report, found);
}

/* The repository is that of the answer, since the issue may have been transferred. */
static void on_issue(Flow *flow, const Reply *reply, json_t *found)
{
    g_autofree char *project = NULL;
    gint64 number = parse_issue_url(text_at(reply->json, "html_url"), &project);
    if (reply_is_missing(reply)) {
        flow_fail(flow, CM_GONE, "%s does not exist, or needs a token that can read it",
                  text_at(found, "url"));
    } else if (!reply_is_success(reply)) {
        reply_fail(flow, reply);
    } else if (!number || is_pull_request(reply->json)) {
        flow_fail(flow, CM_REFUSED, "%s is not an issue", text_at(found, "url"));
    } else {
        g_autofree char *url = g_strconcat(flow->github->api, "/repos/", project, NULL);
        json_object_set(found, "issue", reply->json);
        comments_read(flow, project, number, json_object_get(found, "comments"));
        api_call(flow, &(Call){.url = url, .handler = on_repository, .data = found});
    }
}

static void fetch_issue(Flow *flow, const char *address)
{
    g_autofree char *project = NULL;
    gint64 number = parse_issue_url(address, &project);
    if (!number) {
        flow_fail(flow, CM_REFUSED, "%s is not an issue's address, which ends in /issues/NUMBER",
                  address);
        return;
    }
    repository_select(flow, project, 0);
    g_autofree char *url =
        g_strdup_printf("%s/repos/%s/issues/%" G_GINT64_FORMAT, flow->github->api, project, number);
    json_auto_t *found = json_pack("{s[]}", "comments");
    set_text(found, "url", address);
    api_call(flow, &(Call){.url = url, .lenient = TRUE, .handler = on_issue, .data = found});
}

void github_fetch(void *self, CmTask *task, const char *url, const char *linked_from)
{
    Flow *flow = github_flow_new(self, task);
    if (linked_from)
        links_fetch(flow, url, linked_from);
    else
        fetch_issue(flow, url);
    flow_run(flow);
}
