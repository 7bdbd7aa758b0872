#include "runtime/transfer.h"

#include <string.h>

#include "build_config.h"
#include "runtime/extraction.h"
#include "runtime/headers.h"
#include "runtime/source.h"
#include "runtime/task.h"

enum {
    DEFAULT_MAX_BYTES = 64 << 20,
    MAX_HEADER_BYTES = 256 << 10,
    MAX_REDIRECTS = 5,
    /* curl reads up to a hundred of these before the loop can turn to a webhook. */
    RECEIVE_BYTES = 16 << 10,
    /* An answer that is not streamed must end within this many stall times. */
    TIMEOUTS_PER_ANSWER = 20,
};

typedef struct {
    CmTask *task;
    CmResponseCallback parse;
    CmResponseCallback done;
    void *context;
    CURL *handle;
    gboolean running;
    char *url;
    char *origin;
    char *authorization;
    char **header_lines;
    struct curl_slist *sent_headers;
    gboolean follows;
    gboolean anonymous_redirects;
    int redirects;
    CmExtraction *sink;
    gsize max_bytes;
    gsize received;
    gsize header_bytes;
    CmHeaders *headers;
    GString *body;
    char *error;
    gboolean permanent;
    CmResponse response;
    char curl_error[CURL_ERROR_SIZE];
} Transfer;

static void transfer_free(void *pointer)
{
    Transfer *transfer = pointer;
    curl_easy_cleanup(transfer->handle);
    curl_slist_free_all(transfer->sent_headers);
    g_free(transfer->url);
    g_free(transfer->origin);
    g_free(transfer->authorization);
    g_strfreev(transfer->header_lines);
    headers_free(transfer->headers);
    g_string_free(transfer->body, TRUE);
    g_free(transfer->error);
    g_free(transfer);
}

static int status_of(const Transfer *transfer)
{
    long status = 0;
    curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

static gboolean refuse(Transfer *transfer, char *why)
{
    transfer->error = why;
    transfer->permanent = TRUE;
    return FALSE;
}

static size_t on_header(char *bytes, size_t size, size_t count, void *context)
{
    Transfer *transfer = context;
    g_autofree char *line = g_strndup(bytes, size * count);
    if (g_str_has_prefix(line, "HTTP/")) {
        headers_free(transfer->headers);
        transfer->headers = headers_new();
    } else {
        headers_add_line(transfer->headers, line);
    }
    transfer->header_bytes += size * count;
    if (transfer->header_bytes > MAX_HEADER_BYTES)
        return refuse(transfer, g_strdup("the answer's headers are too long"));
    return size * count;
}

static void resume(void *context)
{
    Transfer *transfer = context;
    /* curl delivers what it held within this call, and forgets the transfer if that is refused. */
    CURLcode code =
        transfer->running ? curl_easy_pause(transfer->handle, CURLPAUSE_CONT) : CURLE_OK;
    if (code == CURLE_OK)
        return;
    http_client_remove(task_source(transfer->task)->facilities->http, transfer->handle);
    transfer_finished(transfer, code);
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context)
{
    Transfer *transfer = context;
    gsize length = size * count;
    gboolean streams = transfer->sink && status_of(transfer) / 100 == 2;
    if (streams && extraction_is_behind(transfer->sink)) {
        extraction_on_drained(transfer->sink, resume, transfer);
        return CURL_WRITEFUNC_PAUSE;
    }
    gsize limit = transfer->max_bytes ? transfer->max_bytes
                  : streams           ? G_MAXSIZE
                                      : DEFAULT_MAX_BYTES;
    transfer->received += length;
    if (transfer->received > limit)
        return refuse(transfer,
                      g_strdup_printf("the answer is over the limit of %zu bytes", limit));
    if (streams)
        extraction_feed(transfer->sink, bytes, length);
    else
        g_string_append_len(transfer->body, bytes, (gssize)length);
    return length;
}

static void parse_off_loop(void *context)
{
    Transfer *transfer = context;
    transfer->parse(transfer->context, &transfer->response);
}

static void give_response(void *context)
{
    Transfer *transfer = context;
    CmTask *task = transfer->task;
    transfer->done(transfer->context, &transfer->response);
    task_release_owned(task, transfer);
}

static void deliver(Transfer *transfer)
{
    transfer->response = (CmResponse){.error = transfer->error,
                                      .permanent = transfer->permanent,
                                      .status = transfer->error ? 0 : status_of(transfer),
                                      .url = transfer->url,
                                      .headers = transfer->headers,
                                      .body = transfer->body->str,
                                      .body_length = transfer->body->len,
                                      .partial_status = transfer->error ? status_of(transfer) : 0};
    if (transfer->parse)
        task_work(transfer->task, parse_off_loop, give_response, transfer);
    else
        task_soon(transfer->task, give_response, transfer);
}

static gboolean add_header(Transfer *transfer, const char *line)
{
    if (strpbrk(line, "\r\n"))
        return refuse(transfer, g_strdup("a request header holds a line break"));
    transfer->sent_headers = curl_slist_append(transfer->sent_headers, line);
    return TRUE;
}

static gboolean send_request(Transfer *transfer)
{
    CmSource *source = task_source(transfer->task);
    g_autofree char *origin = url_origin(transfer->url);
    CmAllowance allowance = CM_ALLOW_ANONYMOUS;
    if (!origin || !allow_list_find(source->allow_list, origin, &allowance))
        return refuse(transfer, g_strdup_printf("%s is not a configured host",
                                                origin ? origin : "the address"));
    if (!transfer->origin)
        transfer->origin = g_strdup(origin);
    if (allowance != CM_ALLOW_CREDENTIALS || !g_str_equal(origin, transfer->origin) ||
        (transfer->redirects && transfer->anonymous_redirects))
        g_clear_pointer(&transfer->authorization, g_free);

    g_clear_pointer(&transfer->sent_headers, curl_slist_free_all);
    g_autofree char *credentials = g_strconcat("Authorization: ", transfer->authorization, NULL);
    if (!add_header(transfer, "Expect:") ||
        (transfer->authorization && !add_header(transfer, credentials)))
        return FALSE;
    for (char **line = transfer->header_lines; line && *line; line++) {
        gboolean cookie = g_ascii_strncasecmp(*line, "Cookie:", strlen("Cookie:")) == 0;
        if (!(cookie && !g_str_equal(origin, transfer->origin)) && !add_header(transfer, *line))
            return FALSE;
    }
    curl_easy_setopt(transfer->handle, CURLOPT_HTTPHEADER, transfer->sent_headers);
    curl_easy_setopt(transfer->handle, CURLOPT_URL, transfer->url);
    g_string_truncate(transfer->body, 0);
    transfer->received = 0;
    transfer->running = TRUE;
    source->counts.requests++;
    http_client_add(source->facilities->http, transfer->handle);
    return TRUE;
}

static gboolean follow_redirect(Transfer *transfer)
{
    char *target = NULL;
    curl_easy_getinfo(transfer->handle, CURLINFO_REDIRECT_URL, &target);
    if (!target || !transfer->follows || status_of(transfer) == 304)
        return FALSE;
    if (++transfer->redirects > MAX_REDIRECTS)
        return refuse(transfer, g_strdup_printf("there are over %d redirects", MAX_REDIRECTS));
    g_free(transfer->url);
    transfer->url = g_strdup(target);
    return send_request(transfer);
}

void transfer_finished(void *pointer, CURLcode code)
{
    Transfer *transfer = pointer;
    transfer->running = FALSE;
    if (transfer->sink)
        extraction_on_drained(transfer->sink, NULL, NULL);
    if (code != CURLE_OK && !transfer->error)
        transfer->error = g_strdup(http_explain_error(code, transfer->curl_error));
    if (transfer->error || !follow_redirect(transfer))
        deliver(transfer);
}

static void configure(Transfer *transfer, const CmRequest *request, long timeout)
{
    CURL *handle = transfer->handle;
    curl_easy_setopt(handle, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->curl_error);
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "crashmatch/" CRASHMATCH_VERSION);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_BUFFERSIZE, (long)RECEIVE_BYTES);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, timeout);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, timeout);
    if (g_getenv("SSL_CERT_FILE"))
        curl_easy_setopt(handle, CURLOPT_CAINFO, g_getenv("SSL_CERT_FILE"));
    /* curl keeps all that it has inflated while it is paused, so streams are not compressed. */
    if (!request->sink) {
        curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
        curl_easy_setopt(handle, CURLOPT_TIMEOUT, timeout * TIMEOUTS_PER_ANSWER);
    }
    if (transfer->follows)
        return;
    /* When a reused connection dies, curl sends the request again, which could post twice. */
    curl_easy_setopt(handle, CURLOPT_FRESH_CONNECT, 1L);
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_length);
    curl_easy_setopt(handle, CURLOPT_COPYPOSTFIELDS, request->body ? request->body : "");
}

static void abandon(void *pointer)
{
    Transfer *transfer = pointer;
    if (transfer->running)
        http_client_remove(task_source(transfer->task)->facilities->http, transfer->handle);
    transfer->running = FALSE;
}

/* Fields past the plugin's `size` are zero. ABI 1.0 let a plugin leave the size out. */
static CmRequest in_current_layout(const CmRequest *given)
{
    const size_t size_1_0 = offsetof(CmRequest, sink) + sizeof(CmExtraction *);
    CmRequest request = {0};
    memcpy(&request, given, given->size ? MIN(given->size, sizeof request) : size_1_0);
    return request;
}

void transfer_start(CmTask *task, const CmRequest *given, CmResponseCallback parse,
                    CmResponseCallback done, void *context)
{
    if (task_has_ended(task))
        return;
    const CmRequest whole = in_current_layout(given), *request = &whole;
    Transfer *transfer = g_new(Transfer, 1);
    *transfer = (Transfer){.task = task,
                           .parse = parse,
                           .done = done,
                           .context = context,
                           .handle = curl_easy_init(),
                           .url = g_strdup(request->url ? request->url : ""),
                           .authorization = g_strdup(request->authorization),
                           .header_lines = g_strdupv((char **)request->headers),
                           .follows = !request->method || g_str_equal(request->method, "GET"),
                           .anonymous_redirects = request->anonymous_redirects,
                           .sink = request->sink,
                           .max_bytes = request->max_bytes,
                           .headers = headers_new(),
                           .body = g_string_new(NULL)};
    task_adopt(task, transfer, abandon, transfer_free);
    configure(transfer, request, cfg_getint(task_source(task)->config->options, "timeout_seconds"));
    if (!send_request(transfer))
        deliver(transfer);
}
