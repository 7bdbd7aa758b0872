#include "comments.h"

#include "auth.h"
#include "ledger.h"
#include "repository.h"
#include "roles.h"

#define COMMAND "/crashmatch"
#define ADVICE_MARKER MARKER_START " -->"

enum { PAGE_SIZE = 100, MAX_COMMANDS = 10 };

char *comment_id(const json_t *comment)
{
    return g_strdup_printf("%" G_GINT64_FORMAT, number_at(comment, "id"));
}

json_t *comment_event(const Job *job, const json_t *comment)
{
    json_t *event = authored_event(job, comment);
    g_autofree char *id = comment_id(comment);
    set_text(event, "id", id);
    if (is_own(job->github, comment, ADVICE_MARKER))
        json_object_set_new(event, "own", json_true());
    return event;
}

/* An old request to triage again has lapsed, while an old `quiet` or `not` still holds. */
static gboolean is_command(const Job *job, const char *line)
{
    return g_str_has_prefix(line, COMMAND " ") || (g_str_equal(line, COMMAND) && !job->backfilling);
}

/* A command starts its line, so one that is quoted, indented or in a fence is only text. */
static json_t *commands_in(const Job *job, const json_t *comment)
{
    json_t *commands = json_array();
    const char *body = text_at(comment, "body");
    if (!strstr(body, COMMAND) || is_marked(comment))
        return commands;
    g_auto(GStrv) lines = g_strsplit(body, "\n", -1);
    const char *fence = NULL;
    for (char **line = lines; *line && json_array_size(commands) < MAX_COMMANDS; line++) {
        const char *start = g_strchomp(*line) + strspn(*line, " ");
        if (fence)
            fence = strncmp(start, fence, strspn(fence, "`~")) == 0 ? NULL : fence;
        else if (g_str_has_prefix(start, "```") || g_str_has_prefix(start, "~~~"))
            fence = start;
        else if (is_command(job, *line))
            json_array_append_new(commands, json_string(*line));
    }
    return commands;
}

static void emit_comment(Job *job, json_t *taken)
{
    const json_t *comment = json_object_get(taken, "comment");
    gint64 number = number_at(taken, "number");
    g_autofree char *report = repository_report_id(job, number);
    json_t *event = comment_event(job, comment);
    set_text(event, "report", report);
    job_emit(job, "comment", event);
    ledger_add_comment(job, number, number_at(comment, "id"));
    if (!roles_can_write(job, comment))
        return;
    size_t i;
    json_t *command;
    json_array_foreach (json_object_get(taken, "commands"), i, command) {
        const char *first = text_at(event, "id");
        g_autofree char *id = i ? g_strdup_printf("%s.%zu", first, i + 1) : g_strdup(first);
        job_emit(job, "command",
                 json_pack("{sssssO}", "report", report, "id", id, "text", command));
    }
}

static void prepare(Job *job, json_t *taken)
{
    json_t *comment = json_object_get(taken, "comment");
    if (is_marked(comment))
        auth_identify(job);
    if (json_array_size(json_object_get(taken, "commands")))
        roles_look_up(job, comment);
    job_then(job, emit_comment, taken);
}

void comment_take(Job *job, gint64 number, json_t *comment)
{
    if (number <= 0 || number_at(comment, "id") <= 0)
        return;
    json_auto_t *taken = json_pack("{sIsOso}", "number", (json_int_t)number, "comment", comment,
                                   "commands", commands_in(job, comment));
    job_then(job, prepare, taken);
}

/* `issue_url` does not tell an issue from a pull request, but the web address does. */
void comment_take_listed(Job *job, json_t *comment)
{
    const char *page = text_at(comment, "html_url");
    if (!*page || parse_issue_url(page, NULL))
        comment_take(job, parse_issue_url(text_at(comment, "issue_url"), NULL), comment);
}

void comment_delete(Job *job, gint64 number, gint64 id)
{
    g_autofree char *report = repository_report_id(job, number);
    g_autofree char *name = g_strdup_printf("%" G_GINT64_FORMAT, id);
    job_emit(job, "delete", json_pack("{ssss}", "report", report, "id", name));
}

static void read_page(Job *job, const char *url, json_t *comments);

static void on_page(Job *job, const Reply *reply, json_t *comments)
{
    if (reply_is_missing(reply))
        json_array_append_new(comments, json_null());
    else if (!reply_is_success(reply))
        api_fail(job, reply);
    else if (json_array_extend(comments, reply->json) == 0 && reply->next)
        read_page(job, reply->next, comments);
}

static void read_page(Job *job, const char *url, json_t *comments)
{
    api_call(
        job,
        &(Call){.url = url, .list = TRUE, .lenient = TRUE, .handler = on_page, .data = comments});
}

void comments_read(Job *job, const char *project, gint64 number, json_t *comments)
{
    g_autofree char *query = api_page_query(job, PAGE_SIZE);
    g_autofree char *url = g_strdup_printf("%s/repos/%s/issues/%" G_GINT64_FORMAT "/comments?%s",
                                           job->github->api, project, number, query);
    read_page(job, url, comments);
}
