#include "github/tracker/moves.h"

#include "github/api/api.h"
#include "github/tracker/issues.h"
#include "github/tracker/ledger.h"
#include "github/tracker/repository.h"

static gboolean is_watched(Flow *flow, const json_t *described)
{
    Repository *origin = flow->repository;
    gboolean watched =
        repository_select(flow, text_at(described, "full_name"), number_at(described, "id"));
    flow->repository = origin;
    return watched;
}

/* The bot has no business with an issue that went to a private repository that it does not watch.
 */
void moves_follow(Flow *flow, gint64 number, const json_t *issue, const json_t *described)
{
    const char *project = text_at(described, "full_name");
    gboolean private = describes_private(described);
    if (!is_repository_name(project) || number_at(issue, "number") <= 0 ||
        (private && !is_watched(flow, described))) {
        issue_delete(flow, number);
        return;
    }
    if (private)
        repository_emit_project(flow, described);
    g_autofree char *from = repository_report_id(flow, number);
    json_t *report = issue_event(flow, project, issue);
    flow_emit(flow, "move", json_pack("{ssss}", "report", from, "to", text_at(report, "id")));
    flow_emit(flow, "report", report);
    ledger_remove(flow, number);
}

static void on_destination(Flow *flow, const Reply *reply, json_t *search)
{
    const char *name = text_at(reply->json, "full_name");
    if (g_ascii_strcasecmp(name, repository_name(flow)) != 0)
        moves_follow(flow, number_at(search, "number"), json_object_get(search, "issue"),
                     reply->json);
}

static gboolean lists_an_issue(const json_t *items)
{
    size_t i;
    json_t *item;
    json_array_foreach (items, i, item)
        if (!is_pull_request(item))
            return TRUE;
    return FALSE;
}

static void on_other_issues(Flow *flow, const Reply *reply, json_t *search)
{
    if (json_is_true(json_object_get(search, "gone")) || lists_an_issue(reply->json))
        issue_delete(flow, number_at(search, "number"));
}

/* An issue also goes missing when the token loses access, or when issues are switched off. So it
 * counts as deleted only while the repository's issues can be listed, and either GitHub says that
 * it is gone for good or other issues are to be seen. */
static void delete_unless_hidden(Flow *flow, json_t *search)
{
    if (!repository_has_issues(flow))
        return;
    g_autofree char *query = api_page_query(flow, FULL_PAGE);
    g_autofree char *url =
        g_strconcat("/issues?state=all&", query, flow->github->gitea ? "&type=issues" : NULL, NULL);
    api_call(flow, &(Call){.url = url, .list = TRUE, .handler = on_other_issues, .data = search});
}

/* The host has followed any redirect, so the issue's own address says where it lives. */
static void on_issue(Flow *flow, const Reply *reply, json_t *search)
{
    g_autofree char *project = NULL;
    if (reply_is_missing(reply)) {
        repository_refresh(flow);
        json_object_set_new(search, "gone",
                            json_boolean(reply->status == HTTP_GONE &&
                                         !strstr(text_at(reply->json, "message"), "disabled")));
        flow_then(flow, delete_unless_hidden, search);
    } else if (!reply_is_success(reply)) {
        reply_fail(flow, reply);
    } else if (parse_issue_url(text_at(reply->json, "html_url"), &project) &&
               g_ascii_strcasecmp(project, repository_name(flow)) != 0) {
        g_autofree char *url = g_strconcat(flow->github->api, "/repos/", project, NULL);
        json_object_set(search, "issue", reply->json);
        repository_refresh(flow);
        api_call(flow, &(Call){.url = url, .handler = on_destination, .data = search});
    }
}

void moves_locate(Flow *flow, gint64 number)
{
    g_autofree char *url = g_strdup_printf("/issues/%" G_GINT64_FORMAT, number);
    json_auto_t *search = json_pack("{sI}", "number", (json_int_t)number);
    api_call(flow, &(Call){.url = url, .lenient = TRUE, .handler = on_issue, .data = search});
}
