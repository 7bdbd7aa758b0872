#include "jira.h"

#include <string.h>

#define TOKEN_REJECTED "the token was not accepted, and may have expired; make a new one"

enum { MAX_REASON_LENGTH = 200 };

Flow *jira_flow_new(Jira *jira, CmTask *task)
{
    Flow *flow = flow_new(sizeof(Flow), &jira->site, task);
    flow->jira = jira;
    return flow;
}

/* Jira does not refuse a bad token: it answers as it would a stranger, and says so in a header. */
static gboolean was_served_anonymously(const Site *site, const CmHeaders *headers)
{
    const char *reason = site->host->header(headers, "X-Seraph-LoginReason");
    return site->authorization &&
           ((reason && strstr(reason, "AUTHENTICAT")) ||
            g_strcmp0(site->host->header(headers, "X-AUSERNAME"), "anonymous") == 0);
}

/* Jira explains a refusal, such as a mistake in a query, in `errorMessages`. */
static void add_explanation(Answer *answer)
{
    json_auto_t *body = json_loadb(answer->response->body, answer->response->body_length, 0, NULL);
    const char *reason =
        json_string_value(json_array_get(json_object_get(body, "errorMessages"), 0));
    g_autofree char *problem =
        reason ? g_strdup_printf("HTTP %d: %.*s", answer->status, MAX_REASON_LENGTH, reason) : NULL;
    if (problem)
        answer_set_problem(answer, answer->outcome, problem);
}

static void answered(void *context, Answer *answer)
{
    Flow *flow = context;
    gboolean from_jira = answer->status && answer->status < 500 && answer->outcome != CM_WAIT;
    if (from_jira && was_served_anonymously(flow->core.site, answer->response->headers)) {
        answer_set_problem(answer, CM_REFUSED, TOKEN_REJECTED);
        answer_fail(flow, answer);
        return;
    }
    if (answer->problem && answer->status)
        add_explanation(answer);
    flow->done(flow->context, answer);
}

void jira_get(Flow *flow, const char *path, AnswerHandler done, void *context)
{
    g_autofree char *url = g_strconcat(flow->jira->api, "rest/api/2/", path, NULL);
    flow->done = done;
    flow->context = context;
    request_json(flow, &(CmRequest){.url = url, .authorization = flow->core.site->authorization},
                 answered, flow);
}

/* Cloud redirects to a media server unless it is asked not to. */
void jira_read_file(Flow *flow, const char *content, AnswerHandler done, void *context)
{
    const char *path = strstr(content, "/attachment/content/") ? strstr(content, "/rest/") : NULL;
    g_autofree char *url = path ? g_strconcat(flow->jira->api, path + 1,
                                              strchr(path, '?') ? "&" : "?", "redirect=false", NULL)
                                : g_strdup(content);
    request_log(flow, &(CmRequest){.url = url, .authorization = flow->core.site->authorization},
                done, context);
}

static void login_answered(void *flow, Answer *answer)
{
    if (answer->status == 401 || answer->status == 403)
        answer_set_problem(answer, CM_REFUSED, TOKEN_REJECTED);
    if (answer->problem && answer->outcome != CM_GONE)
        answer_fail(flow, answer);
}

void jira_confirm_login(Flow *flow, json_t *unused G_GNUC_UNUSED)
{
    if (flow->core.site->authorization)
        jira_get(flow, "myself", login_answered, flow);
}
