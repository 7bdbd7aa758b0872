/* Carries out the host's actions on an issue or a pull request. */
#include "auth.h"
#include "comments.h"
#include "entries.h"
#include "filing.h"
#include "repository.h"
#include "rerun.h"
#include "roles.h"
#include "writes.h"

static void choose_own_comment(Job *job, json_t *comments)
{
    size_t i;
    json_t *comment;
    json_array_foreach (comments, i, comment) {
        if (json_is_null(comment)) {
            repository_refresh(job);
            job_then(job, end_as_gone, NULL);
            return;
        }
        if (is_own(job->github, comment, job->action->marker)) {
            g_autofree char *id = comment_id(comment);
            job_set_result(job, CM_DONE, id);
            return;
        }
    }
}

static void find_comment(Job *job, json_t *number)
{
    json_auto_t *comments = json_array();
    auth_identify(job);
    comments_read(job, repository_name(job), json_integer_value(number), comments);
    job_then(job, choose_own_comment, comments);
}

static void on_comment(Job *job, const Reply *reply, json_t *number)
{
    if (!check_written(job, reply, number))
        return;
    g_autofree char *id = comment_id(reply->json);
    if (job->action->type == CM_CREATE_COMMENT)
        auth_confirm_login(job, author_of(reply->json));
    job_set_result(job, CM_DONE, id);
}

static void write_comment(Job *job, json_t *number)
{
    gboolean edits = job->action->type == CM_EDIT_COMMENT;
    g_autofree char *id = edits ? g_uri_escape_string(job->action->comment_id, NULL, FALSE) : NULL;
    g_autofree char *url =
        edits ? g_strconcat("/issues/comments/", id, NULL) : issue_path(number, "/comments");
    g_autofree char *text = g_utf8_make_valid(job->action->text, -1);
    json_auto_t *body = json_pack("{ss}", "body", text);
    write_to(job, (Call){.method = edits ? "PATCH" : "POST",
                         .url = url,
                         .body = body,
                         .repeats_badly = !edits,
                         .handler = on_comment,
                         .data = number});
}

/* The server drops a label or an assignee that it will not take, and still reports success. */
static void expect_among(Job *job, const json_t *list, const char *key, const char *what)
{
    size_t i;
    json_t *item;
    json_array_foreach (list, i, item)
        if (g_ascii_strcasecmp(text_at(item, key), job->action->text) == 0)
            return;
    job_fail(job, CM_REFUSED, "%s did not take the %s %s", job->action->report, what,
             job->action->text);
}

static void on_labels(Job *job, const Reply *reply, json_t *number)
{
    if (check_written(job, reply, number))
        expect_among(job, reply->json, "name", "label");
}

static void add_label(Job *job, json_t *number)
{
    g_autofree char *url = issue_path(number, "/labels");
    json_auto_t *body = json_pack("{s[s]}", "labels", job->action->text);
    write_to(job, (Call){.method = "POST",
                         .url = url,
                         .body = body,
                         .list = TRUE,
                         .handler = on_labels,
                         .data = number});
}

static void on_assigned(Job *job, const Reply *reply, json_t *number)
{
    if (check_written(job, reply, number))
        expect_among(job, json_object_get(reply->json, "assignees"), "login", "assignee");
}

static void write_assignees(Job *job, json_t *number, const json_t *present)
{
    gboolean replaces = job->github->gitea;
    g_autofree char *url = issue_path(number, replaces ? "" : "/assignees");
    json_auto_t *body = json_pack("{s[s]}", "assignees", job->action->text);
    size_t i;
    json_t *user;
    json_array_foreach (present, i, user)
        json_array_append(json_object_get(body, "assignees"), json_object_get(user, "login"));
    write_to(job, (Call){.method = replaces ? "PATCH" : "POST",
                         .url = url,
                         .body = body,
                         .handler = on_assigned,
                         .data = number});
}

static void on_gitea_issue(Job *job, const Reply *reply, json_t *number)
{
    if (check_written(job, reply, number))
        write_assignees(job, number, json_object_get(reply->json, "assignees"));
}

static void on_gitea_assignable(Job *job, const Reply *reply, json_t *number)
{
    expect_among(job, reply->json, "login", "assignee");
    g_autofree char *url = issue_path(number, "");
    if (!job_has_failed(job))
        api_call(job,
                 &(Call){.url = url, .lenient = TRUE, .handler = on_gitea_issue, .data = number});
}

/* Gitea can only replace the whole set, and answers 500 for someone who cannot be assigned. */
static void assign(Job *job, json_t *number)
{
    if (job->github->gitea)
        api_call(job, &(Call){.url = "/assignees",
                              .list = TRUE,
                              .handler = on_gitea_assignable,
                              .data = number});
    else
        write_assignees(job, number, NULL);
}

static void act_on_issue(Job *job, Step step)
{
    const char *report = job->action->report;
    json_auto_t *number = json_integer(repository_select_report(job, report));
    if (json_integer_value(number))
        job_then(job, step, number);
    else
        job_fail(job, CM_GONE, "%s is not in a repository that `repos` names", report);
}

static void act_on_project(Job *job, Step step)
{
    const char *project = job->action->project;
    if (repository_select(job, project, 0))
        job_then(job, step, NULL);
    else
        job_fail(job, CM_REFUSED, "%s is not a repository that `repos` names", project);
}

static void act_on_run(Job *job, Step step)
{
    const char *report = job->action->report;
    g_autofree char *project = NULL;
    json_auto_t *run = json_integer(parse_run_path(report, &project, NULL));
    if (json_integer_value(run) && repository_select(job, project, 0))
        job_then(job, step, run);
    else
        job_fail(job, CM_GONE, "%s is not a run in a repository that `repos` names", report);
}

void github_publish(void *self, CmTask *task, const CmAction *action)
{
    static const struct {
        void (*select)(Job *job, Step step);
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
    Job *job = job_new(self, task);
    job->action = action;
    if (github_is_anonymous(self))
        job_fail(job, CM_REFUSED, "posting needs a token or a GitHub App");
    else
        ways[action->type].select(job, ways[action->type].step);
    job_run(job);
}
