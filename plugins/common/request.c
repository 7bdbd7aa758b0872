#include "common/request.h"

#include <string.h>

enum { DEFAULT_WAIT_SECONDS = 60, MAX_WAIT_SECONDS = 3600 };

/* It is the task's until the task ends, and is emptied once its answer has been handled. */
typedef struct {
    Flow *flow;
    Answer answer;
    AnswerHandler parse;
    AnswerHandler done;
    void *context;
    CmExtraction *extraction;
} Inquiry;

static Site *site_of(Flow *flow)
{
    return flow_core(flow)->site;
}

static void answer_clear(Answer *answer)
{
    g_clear_pointer(&answer->address, g_free);
    g_clear_pointer(&answer->problem, g_free);
    g_clear_pointer(&answer->json, json_decref);
    g_clear_pointer(&answer->disposition, g_free);
}

static void inquiry_free(void *pointer)
{
    Inquiry *inquiry = pointer;
    answer_clear(&inquiry->answer);
    g_free(inquiry);
}

static Inquiry *inquiry_new(Flow *flow, const char *url, AnswerHandler done, void *context)
{
    Inquiry *inquiry = g_new(Inquiry, 1);
    *inquiry = (Inquiry){.flow = flow,
                         .answer.address = g_strndup(url, strcspn(url, "?")),
                         .done = done,
                         .context = context};
    site_of(flow)->host->own(flow_core(flow)->task, inquiry, inquiry_free);
    flow_suspend(flow);
    return inquiry;
}

static void handle_answer(void *pointer)
{
    Inquiry *inquiry = pointer;
    if (!inquiry->answer.problem)
        site_recovered(site_of(inquiry->flow), inquiry->answer.address);
    inquiry->done(inquiry->context, &inquiry->answer);
    answer_clear(&inquiry->answer);
}

void answer_set_problem(Answer *answer, CmOutcome outcome, const char *problem)
{
    g_free(answer->problem);
    answer->problem = g_strdup(problem);
    answer->outcome = outcome;
}

static CmOutcome outcome_of_status(int status)
{
    if (status == 404 || status == 410)
        return CM_GONE;
    return status >= 400 && status < 500 && status != 408 ? CM_REFUSED : CM_RETRY;
}

static const char *advice_for_status(int status)
{
    if (status == 401 || status == 403)
        return ": check the credentials and their permissions";
    return status == 429 ? ": the server allows no more requests for now" : "";
}

static void judge_response(Inquiry *inquiry, const CmResponse *response)
{
    Answer *answer = &inquiry->answer;
    answer->response = response;
    answer->status = response->status;
    if (response->error)
        answer_set_problem(answer, response->permanent ? CM_REFUSED : CM_RETRY, response->error);
    if (response->error || response->status / 100 == 2)
        return;
    answer->problem =
        g_strdup_printf("HTTP %d%s", response->status, advice_for_status(response->status));
    answer->outcome = outcome_of_status(response->status);
    const char *pause = site_of(inquiry->flow)->host->header(response->headers, "Retry-After");
    if (response->status == 429 || (response->status == 503 && pause)) {
        gint64 seconds = pause ? g_ascii_strtoll(pause, NULL, 10) : 0;
        answer->outcome = CM_WAIT;
        answer->wait_seconds = seconds > 0 ? MIN(seconds, MAX_WAIT_SECONDS) : DEFAULT_WAIT_SECONDS;
    }
}

gboolean answer_expect_data(Flow *flow, Answer *answer)
{
    const char *type = site_of(flow)->host->header(answer->response->headers, "Content-Type");
    if (!answer->problem && type && strcasestr(type, "text/html"))
        answer_set_problem(answer, CM_RETRY, "the reply is a web page, perhaps a login page");
    return !answer->problem;
}

static void parse_response(void *pointer, const CmResponse *response)
{
    Inquiry *inquiry = pointer;
    judge_response(inquiry, response);
    if (inquiry->parse && !inquiry->answer.problem)
        inquiry->parse(inquiry->context, &inquiry->answer);
}

static void response_parsed(void *pointer, const CmResponse *response)
{
    Inquiry *inquiry = pointer;
    inquiry->answer.response = response;
    flow_resume(inquiry->flow, handle_answer, inquiry);
}

void request_bytes(Flow *flow, const CmRequest *request, AnswerHandler parse, AnswerHandler done,
                   void *context)
{
    Inquiry *inquiry = inquiry_new(flow, request->url, done, context);
    inquiry->parse = parse;
    CmRequest whole = *request;
    whole.size = sizeof whole;
    site_of(flow)->host->request(flow_core(flow)->task, &whole, parse_response, response_parsed,
                                 inquiry);
}

/* Java cuts long strings in the middle of a surrogate pair, and Jansson refuses the half. */
static char *replace_lone_surrogates(const char *json)
{
    g_autoptr(GRegex) lone = g_regex_new("(?:\\\\\\\\|\\\\ud[89ab]..\\\\ud[c-f]..)(*SKIP)(*FAIL)"
                                         "|\\\\ud[89a-f]..",
                                         G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(lone, json, -1, 0, "\\ufffd", 0, NULL);
}

static void parse_json(void *context G_GNUC_UNUSED, Answer *answer)
{
    const char *body = answer->response->body;
    g_autofree char *repaired = strcasestr(body, "\\ud") ? replace_lone_surrogates(body) : NULL;
    json_auto_t *json = json_loads(repaired ? repaired : body, JSON_ALLOW_NUL, NULL);
    if (json_is_object(json))
        answer->json = json_incref(json);
    else
        answer_set_problem(answer, CM_RETRY, "the reply is not JSON; it may be a login page");
}

void request_json(Flow *flow, const CmRequest *request, AnswerHandler done, void *context)
{
    static const char *const accept_json[] = {"Accept: application/json", NULL};
    CmRequest whole = *request;
    if (!whole.headers)
        whole.headers = accept_json;
    request_bytes(flow, &whole, parse_json, done, context);
}

static void log_extracted(void *pointer, const char *evidence, const char *problem)
{
    Inquiry *inquiry = pointer;
    Answer *answer = &inquiry->answer;
    if (!answer->problem) {
        if (problem)
            site_log(site_of(inquiry->flow), CM_LOG_WARNING, "%s", problem);
        answer->json = json_loads(evidence, JSON_ALLOW_NUL, NULL);
        set_text(answer->json, "id", answer->address);
    }
    flow_resume(inquiry->flow, handle_answer, inquiry);
}

static void log_arrived(void *pointer, const CmResponse *response)
{
    Inquiry *inquiry = pointer;
    const CmHost *host = site_of(inquiry->flow)->host;
    judge_response(inquiry, response);
    answer_expect_data(inquiry->flow, &inquiry->answer);
    inquiry->answer.disposition = g_strdup(host->header(response->headers, "Content-Disposition"));
    inquiry->answer.response = NULL;
    host->extract_finish(inquiry->extraction, log_extracted, inquiry);
}

static void open_extraction(Inquiry *inquiry)
{
    const FlowCore *core = flow_core(inquiry->flow);
    inquiry->extraction = core->site->host->extract_open(core->task, inquiry->answer.address);
}

static void stream_log(Inquiry *inquiry, const CmRequest *request)
{
    const FlowCore *core = flow_core(inquiry->flow);
    CmRequest whole = *request;
    whole.size = sizeof whole;
    whole.sink = inquiry->extraction;
    core->site->host->request(core->task, &whole, NULL, log_arrived, inquiry);
}

void request_log(Flow *flow, const CmRequest *request, AnswerHandler done, void *context)
{
    Inquiry *inquiry = inquiry_new(flow, request->url, done, context);
    open_extraction(inquiry);
    stream_log(inquiry, request);
}

void request_job_log(Flow *flow, const CmRequest *request, const char *job, CmJobResult result,
                     AnswerHandler done, void *context)
{
    Inquiry *inquiry = inquiry_new(flow, request->url, done, context);
    open_extraction(inquiry);
    site_of(flow)->host->extract_job(inquiry->extraction, job, result);
    stream_log(inquiry, request);
}

void read_log(Flow *flow, const char *address, GBytes *log, AnswerHandler done, void *context)
{
    const CmHost *host = site_of(flow)->host;
    Inquiry *inquiry = inquiry_new(flow, address, done, context);
    open_extraction(inquiry);
    host->extract_feed(inquiry->extraction, g_bytes_get_data(log, NULL), g_bytes_get_size(log));
    host->extract_finish(inquiry->extraction, log_extracted, inquiry);
}

void answer_warn(Flow *flow, const Answer *answer)
{
    site_warn_once(site_of(flow), answer->address, answer->problem);
}

void answer_fail(Flow *flow, const Answer *answer)
{
    flow_fail(flow, answer->outcome, "%s: %s", answer->address, answer->problem);
    flow_core(flow)->seconds = answer->wait_seconds;
}
