/* Carries out the host's actions on an issue or a pull request. */
#include "github/api/auth.h"
#include "github/entries.h"
#include "github/publishing/filing.h"
#include "github/publishing/rerun.h"
#include "github/publishing/writes.h"
#include "github/tracker/comments.h"
#include "github/tracker/repository.h"
#include "github/tracker/roles.h"

static void choose_own_comment(Flow *flow, json_t *comments)
{
    size_t i;
    json_t *comment;
    json_array_foreach (comments, i, comment) {
        if (json_is_null(comment)) {
            repository_refresh(flow);
            flow_then(flow, end_as_gone, NULL);
            return;
        }
        if (is_own(flow->github, comment, flow->action->marker)) {
            g_autofree char *id = comment_id(comment);
            flow_set_result(flow, CM_DONE, id);
            return;
        }
    }
}

static void find_comment(Flow *flow, json_t *number)
{
    json_auto_t *comments = json_array();
    auth_identify(flow);
    comments_read(flow, repository_name(flow), json_integer_value(number), comments);
    flow_then(flow, choose_own_comment, comments);
}

static void on_comment(Flow *flow, const Reply *reply, json_t *number)
{
    if (!check_written(flow, reply, number))
        return;
    g_autofree char *id = comment_id(reply->json);
    if (flow->action->type == CM_CREATE_COMMENT)
        auth_confirm_login(flow, author_of(reply->json));
    flow_set_result(flow, CM_DONE, id);
}

static void write_comment(Flow *flow, json_t *number)
{
    gboolean edits = flow->action->type == CM_EDIT_COMMENT;
    g_autofree char *id = edits ? g_uri_escape_string(flow->action->comment_id, NULL, FALSE) : NULL;
    g_autofree char *url =
        edits ? g_strconcat("/issues/comments/", id, NULL) : issue_path(number, "/comments");
    g_autofree char *text = g_utf8_make_valid(flow->action->text, -1);
    json_auto_t *body = json_pack("{ss}", "body", text);
    write_to(flow, (Call){.method = edits ? "PATCH" : "POST",
                          .url = url,
                          .body = body,
                          .repeats_badly = !edits,
                          .handler = on_comment,
                          .data = number});
}

/* The server drops a label or an assignee that it will not take, and still reports success. */
static void expect_among(Flow *flow, const json_t *list, const char *key, const char *what)
{
    size_t i;
    json_t *item;
    json_array_foreach (list, i, item)
        if (g_ascii_strcasecmp(text_at(item, key), flow->action->text) == 0)
            return;
    flow_fail(flow, CM_REFUSED, "%s did not take the %s %s", flow->action->report, what,
              flow->action->text);
}

static void on_labels(Flow *flow, const Reply *reply, json_t *number)
{
    if (check_written(flow, reply, number))
        expect_among(flow, reply->json, "name", "label");
}

static void add_label(Flow *flow, json_t *number)
{
    g_autofree char *url = issue_path(number, "/labels");
    json_auto_t *body = json_pack("{s[s]}", "labels", flow->action->text);
    write_to(flow, (Call){.method = "POST",
                          .url = url,
                          .body = body,
                          .list = TRUE,
                          .handler = on_labels,
                          .data = number});
}

static void on_assigned(Flow *flow, const Reply *reply, json_t *number)
{
    if (check_written(flow, reply, number))
        expect_among(flow, json_object_get(reply->json, "assignees"), "login", "assignee");
}

static void write_assignees(Flow *flow, json_t *number, const json_t *present)
{
    gboolean replaces = flow->github->gitea;
    g_autofree char *url = issue_path(number, replaces ? "" : "/assignees");
    json_auto_t *body = json_pack("{s[s]}", "assignees", flow->action->text);
    size_t i;
    json_t *user;
    json_array_foreach (present, i, user)
        json_array_append(json_object_get(body, "assignees"), json_object_get(user, "login"));
    write_to(flow, (Call){.method = replaces ? "PATCH" : "POST",
                          .url = url,
                          .body = body,
                          .handler = on_assigned,
                          .data = number});
}

static void on_gitea_issue(Flow *flow, const Reply *reply, json_t *number)
{
    if (check_written(flow, reply, number))
        write_assignees(flow, number, json_object_get(reply->json, "assignees"));
}

static void on_gitea_assignable(Flow *flow, const Reply *reply, json_t *number)
{
    expect_among(flow, reply->json, "login", "assignee");
    g_autofree char *url = issue_path(number, "");
    if (!flow_has_failed(flow))
        api_call(flow,
                 &(Call){.url = url, .lenient = TRUE, .handler = on_gitea_issue, .data = number});
}

/* Gitea can only replace the whole set, and answers 500 for someone who cannot be assigned. */
static void assign(Flow *flow, json_t *number)
{
    if (flow->github->gitea)
        api_call(flow, &(Call){.url = "/assignees",
                               .list = TRUE,
                               .handler = on_gitea_assignable,
                               .data = number});
    else
        write_assignees(flow, number, NULL);
}

/* A build is no issue, and has no place for a comment. It too ends here, with no request. */
static void act_on_issue(Flow *flow, Step step)
{
    const char *report = flow->action->report;
    json_auto_t *number = json_integer(repository_select_report(flow, report));
    if (json_integer_value(number))
        flow_then(flow, step, number);
    else
        flow_fail(flow, CM_GONE, "%s is not an issue in a repository that `repos` names", report);
}

static void act_on_project(Flow *flow, Step step)
{
    const char *project = flow->action->project;
    if (repository_select(flow, project, 0))
        flow_then(flow, step, NULL);
    else
        flow_fail(flow, CM_REFUSED, "%s is not a repository that `repos` names", project);
}

static void act_on_run(Flow *flow, Step step)
{
    const char *report = flow->action->report;
    g_autofree char *project = NULL;
    json_auto_t *run = json_integer(parse_run_path(report, &project, NULL));
    if (json_integer_value(run) && repository_select(flow, project, 0))
        flow_then(flow, step, run);
    else
        flow_fail(flow, CM_GONE, "%s is not a run in a repository that `repos` names", report);
}

void github_publish(void *self, CmTask *task, const CmAction *action)
{
    static const struct {
        void (*select)(Flow *flow, Step step);
        Step step;
    } ways[] = {
        [CM_FIND_COMMENT] = {act_on_issue, find_comment},
        [CM_CREATE_COMMENT] = {act_on_issue, write_comment},
        [CM_EDIT_COMMENT] = {act_on_issue, write_comment},
        [CM_ADD_LABEL] = {act_on_issue, add_label},
        [CM_ASSIGN] = {act_on_issue, assign},
        [CM_FIND_ISSUE] = {act_on_project, filing_find},
        [CM_CREATE_ISSUE] = {act_on_project, filing_create},
        [CM_REOPEN_ISSUE] = {act_on_issue, filing_reopen},
        [CM_CLOSE_AS_DUPLICATE] = {act_on_issue, filing_close_as_duplicate},
        [CM_RERUN_FAILED_JOBS] = {act_on_run, rerun_failed_jobs},
    };
    Flow *flow = github_flow_new(self, task);
    flow->action = action;
    if (github_is_anonymous(self))
        flow_fail(flow, CM_REFUSED, "posting needs a token or a GitHub App");
    else
        ways[action->type].select(flow, ways[action->type].step);
    flow_run(flow);
}
