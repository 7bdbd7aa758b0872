#include "github/tracker/comments.h"

#include "github/api/auth.h"
#include "github/tracker/ledger.h"
#include "github/tracker/repository.h"
#include "github/tracker/roles.h"

#define COMMAND "/crashmatch"
#define ADVICE_MARKER MARKER_START " -->"

enum { MAX_COMMANDS = 10 };

char *comment_id(const json_t *comment)
{
    return g_strdup_printf("%" G_GINT64_FORMAT, number_at(comment, "id"));
}

json_t *comment_event(const Flow *flow, const json_t *comment)
{
    json_t *event = authored_event(flow, comment);
    g_autofree char *id = comment_id(comment);
    set_text(event, "id", id);
    if (is_own(flow->github, comment, ADVICE_MARKER))
        json_object_set_new(event, "own", json_true());
    return event;
}

/* An old request to triage again has lapsed, while an old `quiet` or `not` still holds. */
static gboolean is_command(const Flow *flow, const char *line)
{
    return g_str_has_prefix(line, COMMAND " ") ||
           (g_str_equal(line, COMMAND) && !flow->backfilling);
}

/* A command starts its line, so one that is quoted, indented or in a fence is only text. */
static json_t *commands_in(const Flow *flow, const json_t *comment)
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
        else if (is_command(flow, *line))
            json_array_append_new(commands, json_string(*line));
    }
    return commands;
}

static void emit_comment(Flow *flow, json_t *taken)
{
    const json_t *comment = json_object_get(taken, "comment");
    gint64 number = number_at(taken, "number");
    g_autofree char *report = repository_report_id(flow, number);
    json_t *event = comment_event(flow, comment);
    set_text(event, "report", report);
    flow_emit(flow, "comment", event);
    ledger_add_comment(flow, number, number_at(comment, "id"));
    if (!roles_can_write(flow, comment))
        return;
    size_t i;
    json_t *command;
    json_array_foreach (json_object_get(taken, "commands"), i, command) {
        const char *first = text_at(event, "id");
        g_autofree char *id = i ? g_strdup_printf("%s.%zu", first, i + 1) : g_strdup(first);
        flow_emit(flow, "command",
                  json_pack("{sssssO}", "report", report, "id", id, "text", command));
    }
}

static void prepare(Flow *flow, json_t *taken)
{
    json_t *comment = json_object_get(taken, "comment");
    if (is_marked(comment))
        auth_identify(flow);
    if (json_array_size(json_object_get(taken, "commands")))
        roles_look_up(flow, comment);
    flow_then(flow, emit_comment, taken);
}

void comment_take(Flow *flow, gint64 number, json_t *comment)
{
    if (number <= 0 || number_at(comment, "id") <= 0)
        return;
    json_auto_t *taken = json_pack("{sIsOso}", "number", (json_int_t)number, "comment", comment,
                                   "commands", commands_in(flow, comment));
    flow_then(flow, prepare, taken);
}

/* `issue_url` does not tell an issue from a pull request, but the web address does. */
void comment_take_listed(Flow *flow, json_t *comment)
{
    const char *page = text_at(comment, "html_url");
    if (!*page || parse_issue_url(page, NULL))
        comment_take(flow, parse_issue_url(text_at(comment, "issue_url"), NULL), comment);
}

void comment_delete(Flow *flow, gint64 number, gint64 id)
{
    g_autofree char *report = repository_report_id(flow, number);
    g_autofree char *name = g_strdup_printf("%" G_GINT64_FORMAT, id);
    flow_emit(flow, "delete", json_pack("{ssss}", "report", report, "id", name));
}

void comments_read(Flow *flow, const char *project, gint64 number, json_t *comments)
{
    g_autofree char *url = g_strdup_printf("%s/repos/%s/issues/%" G_GINT64_FORMAT "/comments",
                                           flow->github->api, project, number);
    api_collect(flow, url, NULL, G_MAXINT, comments);
}

static void delete_lost_comments(Flow *flow, json_t *reading)
{
    gint64 number = number_at(reading, "number");
    g_autoptr(GHashTable) present =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    size_t i;
    json_t *comment;
    json_array_foreach (json_object_get(reading, "comments"), i, comment) {
        gint64 id = number_at(comment, "id");
        if (json_is_null(comment))
            return;
        g_hash_table_add(present, g_memdup2(&id, sizeof id));
    }
    json_t *known = json_object_get(ledger_find(flow, number), "comments");
    for (i = json_array_size(known); i-- > 0;) {
        gint64 id = json_integer_value(json_array_get(known, i));
        if (!g_hash_table_contains(present, &id)) {
            comment_delete(flow, number, id);
            json_array_remove(known, i);
        }
    }
}

void comments_check_count(Flow *flow, const json_t *issue)
{
    gint64 number = number_at(issue, "number");
    const json_t *known = json_object_get(ledger_mark(flow, number), "comments");
    if ((gint64)json_array_size(known) <= MAX(number_at(issue, "comments"), 0))
        return;
    json_auto_t *reading = json_pack("{sIs[]}", "number", (json_int_t)number, "comments");
    comments_read(flow, repository_name(flow), number, json_object_get(reading, "comments"));
    flow_then(flow, delete_lost_comments, reading);
}
