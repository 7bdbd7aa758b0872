#include "github/api/exchange.h"

#include "github/api/quota.h"

#include <time.h>

enum {
    /* GitHub gives up on a request after this long. Until then an unanswered one may yet work. */
    REQUEST_LIFETIME_SECONDS = 10,
};

typedef struct {
    Flow *flow;
    Call call;
    void (*renew)(Flow *flow);
    char *url;
    char *body;
    char *condition;
    char *authorization;
    gboolean renewed; /* a fresh App token has been fetched for it */
    json_t *answer;
} ApiExchange;

static void exchange_clear(void *pointer)
{
    ApiExchange *exchange = pointer;
    g_free(exchange->url);
    free(exchange->body);
    g_free(exchange->condition);
    g_free(exchange->authorization);
    json_decref(exchange->call.data);
    json_decref(exchange->answer);
}

static void exchange_release(void *exchange)
{
    g_rc_box_release_full(exchange, exchange_clear);
}

static char *next_page(const char *links)
{
    const char *relation = links ? strstr(links, "rel=\"next\"") : NULL;
    const char *start = relation ? g_strrstr_len(links, relation - links, "<") : NULL;
    return start ? g_strndup(start + 1, strcspn(start + 1, ">")) : NULL;
}

static gint64 server_time(const char *date)
{
    struct tm parts = {0};
    if (!date || !strptime(date, "%a, %d %b %Y %H:%M:%S", &parts))
        return seconds_now();
    return timegm(&parts);
}

static void parse_answer(void *pointer, const CmResponse *response)
{
    ApiExchange *exchange = pointer;
    json_decref(exchange->answer);
    if (response->error) {
        exchange->answer = NULL;
    } else if (exchange->call.raw && response->status / 100 == 2) {
        g_autofree char *text = g_utf8_make_valid(response->body, (gssize)response->body_length);
        exchange->answer = json_pack("{ss}", "content", text);
    } else {
        exchange->answer = json_loadb(response->body, response->body_length, JSON_ALLOW_NUL, NULL);
    }
}

static void send_request(void *pointer);

static void schedule(ApiExchange *exchange)
{
    flow_then_with(exchange->flow, send_request, exchange, exchange_release);
}

static gboolean can_renew(const ApiExchange *exchange)
{
    return exchange->renew && !exchange->renewed;
}

static void renew_and_repeat(ApiExchange *exchange)
{
    exchange->renewed = TRUE;
    exchange->renew(exchange->flow);
    schedule(g_rc_box_acquire(exchange));
}

static void dispatch(ApiExchange *exchange, const Reply *reply)
{
    Flow *flow = exchange->flow;
    const Call *call = &exchange->call;
    gboolean well_formed = call->answers_nothing ||
                           (call->list ? json_is_array(reply->json) : json_is_object(reply->json));
    gboolean heard = reply->status >= HTTP_SERVER_ERROR
                         ? call->hears_failures
                         : call->lenient && reply->status != HTTP_UNAUTHORIZED;
    gboolean expected = heard || reply_is_success(reply) ||
                        (reply->status == HTTP_NOT_MODIFIED && exchange->condition);
    if (reply->status == HTTP_UNAUTHORIZED && can_renew(exchange))
        renew_and_repeat(exchange);
    else if (!expected)
        reply_fail(flow, reply);
    else if (reply_is_success(reply) && !well_formed)
        flow_fail(flow, CM_RETRY, "%s did not answer with the API's JSON", reply->url);
    else if (call->handler)
        call->handler(flow, reply, call->data);
}

static Quota *quota_of(const ApiExchange *exchange)
{
    Access *access = exchange->flow->repository->access;
    return exchange->call.graphql ? &access->graphql_quota : &access->quota;
}

/* A gateway that gave up does not stop the server behind it. */
static gboolean may_yet_work(const CmResponse *response)
{
    return response->error || response->status == HTTP_BAD_GATEWAY ||
           response->status == HTTP_GATEWAY_TIMEOUT;
}

static void on_response(void *pointer, const CmResponse *response)
{
    ApiExchange *exchange = pointer;
    Flow *flow = exchange->flow;
    const CmHost *host = flow->github->site.host;
    if (response->error) {
        flow_fail(flow, response->permanent ? CM_REFUSED : CM_RETRY, "cannot reach %s: %s",
                  exchange->url, response->error);
    } else {
        g_autofree char *next = next_page(host->header(response->headers, "Link"));
        Reply reply = {
            .url = exchange->url,
            .status = response->status,
            .json = exchange->answer,
            .etag = host->header(response->headers, "ETag"),
            .next = next,
            .date = server_time(host->header(response->headers, "Date")),
        };
        quota_record(flow, quota_of(exchange), &reply, response->headers);
        if (quota_admits(flow, quota_of(exchange), &reply))
            dispatch(exchange, &reply);
    }
    if (exchange->call.repeats_badly && flow->core.outcome == CM_RETRY && may_yet_work(response))
        flow->core.seconds = REQUEST_LIFETIME_SECONDS;
    flow_run(flow);
}

static void send_request(void *pointer)
{
    ApiExchange *exchange = pointer;
    Flow *flow = exchange->flow;
    const Access *access = flow->repository->access;
    if (!quota_admits(flow, quota_of(exchange), NULL))
        return;
    if (can_renew(exchange) && seconds_now() >= access->renew_at) {
        renew_and_repeat(exchange);
        return;
    }
    const char *headers[] = {
        exchange->call.raw ? "Accept: application/vnd.github.raw+json"
                           : "Accept: application/vnd.github+json",
        "X-GitHub-Api-Version: 2022-11-28",
        exchange->body ? "Content-Type: application/json" : exchange->condition,
        NULL,
    };
    CmRequest request = {
        .size = sizeof request,
        .method = exchange->call.method,
        .url = exchange->url,
        .headers = headers,
        .authorization = exchange->authorization ? exchange->authorization : access->authorization,
        .body = exchange->body,
        .body_length = exchange->body ? strlen(exchange->body) : 0,
    };
    flow_suspend(flow);
    flow->github->site.host->request(flow->core.task, &request, parse_answer, on_response,
                                     exchange);
}

void exchange_schedule(Flow *flow, const Call *call, void (*renew)(Flow *flow))
{
    ApiExchange *exchange = g_rc_box_new0(ApiExchange);
    exchange->flow = flow;
    exchange->call = *call;
    exchange->renew = renew;
    json_incref(call->data);
    exchange->url =
        g_str_has_prefix(call->url, "http")
            ? g_strdup(call->url)
            : g_strconcat(flow->github->api, "/repos/", repository_name(flow), call->url, NULL);
    exchange->body = call->body ? json_dumps(call->body, JSON_COMPACT) : NULL;
    exchange->authorization = g_strdup(call->authorization);
    if (call->etag && *call->etag)
        exchange->condition = g_strconcat("If-None-Match: ", call->etag, NULL);
    schedule(exchange);
}
