/* The bot's "comment" on a build is a block in its description, from the marker to END_LINE. */
#include "entries.h"

#include <string.h>

#define END_LINE "[/crashmatch]"
#define COMMENT_ID "description"

typedef struct {
    Flow *flow;
    const CmAction *action;
    char *block;
    char *form;
    gboolean sent_crumb;
} Edit;

static void post(Edit *edit, const char *crumb, const char *cookie);

static void edit_free(void *pointer)
{
    Edit *edit = pointer;
    g_free(edit->block);
    g_free(edit->form);
    g_free(edit);
}

/* If a person removed the last line, only the marker is known to be the bot's. */
static const char *end_of_block(const char *start, const char *marker)
{
    const char *end = strstr(start, "\n" END_LINE);
    return end ? end + strlen("\n" END_LINE) : start + strlen(marker);
}

static char *with_block(const char *description, const char *marker, const char *block)
{
    const char *start = strstr(description, marker);
    if (!start)
        return g_strconcat(description, *description ? "\n\n" : "", block, NULL);
    return g_strdup_printf("%.*s%s%s", (int)(start - description), description, block,
                           end_of_block(start, marker));
}

static void get_description(Edit *edit, AnswerHandler done)
{
    jenkins_get(edit->flow, edit->action->report, "description", done, edit);
}

static void written_back(void *context, Answer *answer)
{
    const Edit *edit = context;
    if (!answer->problem && !strstr(text_at(answer->json, "description"), edit->block))
        answer_set_problem(answer, CM_RETRY,
                           "the description was not saved; the server may want a login");
    if (answer->problem)
        answer_fail(edit->flow, answer);
    else
        flow_set_result(edit->flow, CM_DONE, COMMENT_ID);
}

/* A crumb is good only with the cookie that came with it. */
static void crumb_arrived(void *context, Answer *answer)
{
    Edit *edit = context;
    const char *field = find_text(answer->json, "crumbRequestField");
    const char *value = find_text(answer->json, "crumb");
    const char *set = edit->flow->core.site->host->header(answer->response->headers, "Set-Cookie");
    g_autofree char *crumb = field && value ? g_strconcat(field, ": ", value, NULL) : NULL;
    g_autofree char *cookie =
        set ? g_strdup_printf("Cookie: %.*s", (int)strcspn(set, ";"), set) : NULL;
    edit->sent_crumb = TRUE;
    post(edit, crumb && !strpbrk(crumb, "\r\n") ? crumb : NULL, cookie);
}

/* Success is a redirect, and so is a demand to log in: only reading the text back tells. */
static void posted(void *context, Answer *answer)
{
    Edit *edit = context;
    if (answer->status == 403 && !edit->sent_crumb) {
        g_autofree char *url =
            g_strconcat(edit->flow->core.site->url, "crumbIssuer/api/json", NULL);
        CmRequest request = jenkins_request(edit->flow, url);
        request_json(edit->flow, &request, crumb_arrived, edit);
    } else if (answer->status / 100 == 3 || !answer->problem) {
        get_description(edit, written_back);
    } else {
        if (answer->status == 403)
            answer_set_problem(answer, CM_REFUSED,
                               "HTTP 403: give the bot's account Run/Update, or unset post");
        answer_fail(edit->flow, answer);
    }
}

static void post(Edit *edit, const char *crumb, const char *cookie)
{
    const char *const headers[] = {"Content-Type: application/x-www-form-urlencoded; charset=UTF-8",
                                   crumb, cookie, NULL};
    g_autofree char *url = g_strconcat(edit->action->report, "submitDescription", NULL);
    CmRequest request = jenkins_request(edit->flow, url);
    request.method = "POST";
    request.headers = headers;
    request.body = edit->form;
    request.body_length = strlen(edit->form);
    request_bytes(edit->flow, &request, NULL, posted, edit);
}

static void description_arrived(void *context, Answer *answer)
{
    Edit *edit = context;
    const CmAction *action = edit->action;
    const char *description = text_at(answer->json, "description");
    gboolean found = strstr(description, action->marker) != NULL;
    if (answer->problem) {
        answer_fail(edit->flow, answer);
    } else if (action->type == CM_FIND_COMMENT) {
        flow_set_result(edit->flow, CM_DONE, found ? COMMENT_ID : NULL);
    } else if (action->type == CM_EDIT_COMMENT && !found) {
        flow_fail(edit->flow, CM_GONE, "a person removed the bot's text");
    } else {
        const char *gap = g_str_has_suffix(action->text, "\n") ? "" : "\n";
        edit->block = g_strconcat(action->text, gap, END_LINE, NULL);
        g_autofree char *text = with_block(description, action->marker, edit->block);
        g_autofree char *escaped = g_uri_escape_string(text, NULL, FALSE);
        edit->form = g_strconcat("description=", escaped, NULL);
        post(edit, NULL, NULL);
    }
}

static void begin_edit(void *edit)
{
    get_description(edit, description_arrived);
}

void jenkins_publish(void *self, CmTask *task, const CmAction *action)
{
    Flow *flow = jenkins_flow_new(self, task);
    Edit *edit = g_new(Edit, 1);
    *edit = (Edit){.flow = flow, .action = action};
    flow_then_with(flow, begin_edit, edit, edit_free);
    if (!g_str_has_prefix(action->report, flow->core.site->url))
        flow_fail(flow, CM_REFUSED, "only this server's build descriptions can be written");
    flow_run(flow);
}
