#include "github/publishing/filing.h"

#include "github/api/auth.h"
#include "github/publishing/writes.h"
#include "github/tracker/issues.h"
#include "github/tracker/repository.h"
#include "github/tracker/roles.h"

enum { MAX_TITLE_CHARACTERS = 255, CLOCK_DRIFT_SECONDS = 3600 };

static void answer_with_issue(Flow *flow, const json_t *issue)
{
    g_autofree char *id = repository_report_id(flow, number_at(issue, "number"));
    flow_set_result(flow, CM_DONE, id);
}

static void on_own_issues(Flow *flow, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    size_t i;
    json_t *issue;
    json_array_foreach (reply->json, i, issue) {
        if (!is_pull_request(issue) && is_own(flow->github, issue, flow->action->marker)) {
            answer_with_issue(flow, issue);
            return;
        }
    }
    if (reply->next)
        api_call(flow, &(Call){.url = reply->next, .list = TRUE, .handler = on_own_issues});
}

/* The search API would be shorter, but it can miss an issue that was filed a moment ago. */
static void list_own_issues(Flow *flow, json_t *data G_GNUC_UNUSED)
{
    g_autofree char *login = g_uri_escape_string(flow->github->login, NULL, FALSE);
    g_autofree char *size = api_page_query(flow, FULL_PAGE);
    g_autofree char *since = format_time(flow->action->since - CLOCK_DRIFT_SECONDS);
    g_autofree char *url =
        g_strconcat("/issues?state=all&", flow->github->gitea ? "created_by=" : "creator=", login,
                    "&", size, flow->action->since ? "&since=" : NULL, since, NULL);
    api_call(flow, &(Call){.url = url, .list = TRUE, .handler = on_own_issues});
}

void filing_find(Flow *flow, json_t *data G_GNUC_UNUSED)
{
    auth_identify(flow);
    repository_refresh(flow);
    flow_then(flow, list_own_issues, NULL);
}

static void on_created(Flow *flow, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    if (!reply_is_success(reply)) {
        reply_fail(flow, reply);
        return;
    }
    auth_confirm_login(flow, author_of(reply->json));
    answer_with_issue(flow, reply->json);
}

void filing_create(Flow *flow, json_t *data G_GNUC_UNUSED)
{
    const CmAction *action = flow->action;
    g_autofree char *whole_title = g_utf8_make_valid(action->title, -1);
    g_autofree char *title =
        g_utf8_substring(whole_title, 0, MIN(g_utf8_strlen(whole_title, -1), MAX_TITLE_CHARACTERS));
    g_autofree char *text = g_utf8_make_valid(action->text, -1);
    json_auto_t *issue = json_pack("{ssss}", "title", title, "body", text);
    write_to(flow, (Call){.method = "POST",
                          .url = "/issues",
                          .body = issue,
                          .repeats_badly = TRUE,
                          .handler = on_created});
}

static void on_state(Flow *flow, const Reply *reply, json_t *number)
{
    check_written(flow, reply, number);
}

static void write_state(Flow *flow, json_t *number, const json_t *body)
{
    g_autofree char *url = issue_path(number, "");
    write_to(
        flow,
        (Call){.method = "PATCH", .url = url, .body = body, .handler = on_state, .data = number});
}

void filing_reopen(Flow *flow, json_t *number)
{
    json_auto_t *body = json_pack("{ss}", "state", "open");
    write_state(flow, number, body);
}

static void close_as_duplicate_of(Flow *flow, json_t *number, const json_t *original)
{
    json_auto_t *body = json_pack("{sssssO*}", "state", "closed", "state_reason", "duplicate",
                                  "duplicate_issue_id", json_object_get(original, "id"));
    write_state(flow, number, body);
}

static void on_original(Flow *flow, const Reply *reply, json_t *number)
{
    close_as_duplicate_of(flow, number, reply->json);
}

/* Gitea has no reasons for closing, so the label says it. It passes over one that it lacks. */
static void add_stock_label(Flow *flow, const json_t *number)
{
    g_autofree char *url = issue_path(number, "/labels");
    json_auto_t *body = json_pack("{s[s]}", "labels", "duplicate");
    write_to(flow, (Call){.method = "POST", .url = url, .body = body, .list = TRUE});
}

/* An original that is not in one of these repositories cannot be named. */
void filing_close_as_duplicate(Flow *flow, json_t *number)
{
    Repository *own = flow->repository;
    gint64 original = repository_select_report(flow, flow->action->duplicate_of);
    g_autofree char *url = g_strdup_printf("%s/repos/%s/issues/%" G_GINT64_FORMAT,
                                           flow->github->api, repository_name(flow), original);
    flow->repository = own;
    if (flow->github->gitea)
        add_stock_label(flow, number);
    if (original && !flow->github->gitea)
        api_call(flow, &(Call){.url = url, .handler = on_original, .data = number});
    else
        close_as_duplicate_of(flow, number, NULL);
}
