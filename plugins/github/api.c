#include "api.h"

#include "auth.h"
#include "quota.h"
#include "repository.h"

#include <time.h>

enum {
    MAX_MESSAGE_LENGTH = 200,
    /* GitHub gives up on a request after this long. Until then an unanswered one may yet work. */
    REQUEST_LIFETIME_SECONDS = 10,
};

typedef struct {
    Job *job;
    Call call;
    char *url;
    char *body;
    char *condition;
    char *authorization;
    gboolean renewed; /* a fresh App token has been fetched for it */
    json_t *answer;
} Exchange;

static void exchange_clear(void *pointer)
{
    Exchange *exchange = pointer;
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

gboolean reply_is_success(const Reply *reply)
{
    return reply->status / 100 == 2;
}

gboolean reply_is_missing(const Reply *reply)
{
    return reply->status == HTTP_NOT_FOUND || reply->status == HTTP_GONE;
}

char *api_page_query(const Job *job, int size)
{
    return g_strdup_printf("%s=%d", job->github->gitea ? "limit" : "per_page", size);
}

/* The message, and the causes that a failed validation lists apart. */
static char *explanation_of(const Reply *reply)
{
    g_autoptr(GString) text = g_string_new(text_at(reply->json, "message"));
    size_t i;
    json_t *error;
    json_array_foreach (json_object_get(reply->json, "errors"), i, error) {
        g_string_append(text, i ? "; " : ": ");
        if (json_is_string(error))
            g_string_append(text, json_string_value(error));
        else if (*text_at(error, "message"))
            g_string_append(text, text_at(error, "message"));
        else
            g_string_append_printf(text, "%s is %s", text_at(error, "field"),
                                   text_at(error, "code"));
    }
    return g_strdelimit(g_utf8_make_valid(text->str, (gssize)MIN(text->len, MAX_MESSAGE_LENGTH)),
                        "\r\n", ' ');
}

void api_fail(Job *job, const Reply *reply)
{
    const char *hint = "";
    if (reply->status == HTTP_UNAUTHORIZED)
        hint = github_is_anonymous(job->github) ? "a token is needed: "
               : job->github->app_key           ? "app_id or app_key was rejected: "
                                                : "the token was rejected: ";
    else if (reply->status == HTTP_FORBIDDEN)
        hint = "the token lacks a permission: ";
    g_autofree char *explanation = explanation_of(reply);
    gboolean throttled = reply->status == HTTP_UNPROCESSABLE &&
                         (strstr(explanation, "too quickly") || strstr(explanation, "spammed"));
    job_fail(job, throttled || reply->status >= HTTP_SERVER_ERROR ? CM_RETRY : CM_REFUSED,
             "%s%s answered %d %s", hint, reply->url, reply->status, explanation);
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
    Exchange *exchange = pointer;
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

static void schedule(Exchange *exchange)
{
    job_then_with(exchange->job, send_request, exchange, exchange_release);
}

static gboolean can_renew(const Exchange *exchange)
{
    return exchange->job->github->app_key && !exchange->authorization && !exchange->renewed;
}

static void renew_and_repeat(Exchange *exchange)
{
    exchange->renewed = TRUE;
    auth_renew(exchange->job);
    schedule(g_rc_box_acquire(exchange));
}

static void dispatch(Exchange *exchange, const Reply *reply)
{
    Job *job = exchange->job;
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
        api_fail(job, reply);
    else if (reply_is_success(reply) && !well_formed)
        job_fail(job, CM_RETRY, "%s did not answer with the API's JSON", reply->url);
    else if (call->handler)
        call->handler(job, reply, call->data);
}

static void on_response(void *pointer, const CmResponse *response)
{
    Exchange *exchange = pointer;
    Job *job = exchange->job;
    const CmHost *host = job->github->host;
    if (response->error) {
        job_fail(job, response->permanent ? CM_REFUSED : CM_RETRY, "cannot reach %s: %s",
                 exchange->url, response->error);
        if (exchange->call.repeats_badly)
            job->seconds = REQUEST_LIFETIME_SECONDS;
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
        quota_record(job, &reply, response->headers);
        if (quota_admits(job, &reply))
            dispatch(exchange, &reply);
    }
    job_run(job);
}

static void send_request(void *pointer)
{
    Exchange *exchange = pointer;
    Job *job = exchange->job;
    const Access *access = job->repository->access;
    if (!quota_admits(job, NULL))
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
    job_suspend(job);
    job->github->host->request(job->task, &request, parse_answer, on_response, exchange);
}

void api_call(Job *job, const Call *call)
{
    Exchange *exchange = g_rc_box_new0(Exchange);
    exchange->job = job;
    exchange->call = *call;
    json_incref(call->data);
    exchange->url =
        g_str_has_prefix(call->url, "http")
            ? g_strdup(call->url)
            : g_strconcat(job->github->api, "/repos/", repository_name(job), call->url, NULL);
    exchange->body = call->body ? json_dumps(call->body, JSON_COMPACT) : NULL;
    exchange->authorization = g_strdup(call->authorization);
    if (call->etag && *call->etag)
        exchange->condition = g_strconcat("If-None-Match: ", call->etag, NULL);
    schedule(exchange);
}
