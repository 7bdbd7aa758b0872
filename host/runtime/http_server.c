#include "runtime/http_server.h"

#include <errno.h>
#include <microhttpd.h>
#include <string.h>
#include <unistd.h>

#include "model/error.h"
#include "model/text.h"
#include "runtime/headers.h"
#include "runtime/loop_queue.h"

enum {
    MAX_CONNECTIONS = 512,
    IDLE_SECONDS = 30,
    MAX_BUFFERED_BYTES = 256 << 20,
    WARNING_PAUSE_MILLISECONDS = 10 * 60 * 1000,
};

struct HttpServer {
    struct MHD_Daemon *daemon;
    uv_poll_t *watcher;
    uv_timer_t *timer;
    HttpHandler handler;
    char *url;
    gboolean on_loopback;
    guint connections;
    gboolean connection_closed; /* in the current run */
    guint64 next_warning_at;
    guint suspended;
    gsize buffered_bytes;
    GQueue streaming; /* the exchanges whose streamed body has not ended */
};

typedef struct {
    Exchange exchange; /* first, so that each converts to the other */
    HttpServer *server;
    struct MHD_Connection *connection;
    gsize max_bytes;
    guint64 received;
    gboolean suspended;
    guint status;
    GPtrArray *answer_headers; /* names and values in turn */
    struct MHD_Response *response;
} Conversation;

gboolean http_parse_address(const char *text, struct sockaddr_storage *address)
{
    const char *colon = strrchr(text, ':');
    guint64 port = 0;
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 0, G_MAXUINT16, &port, NULL))
        return FALSE;
    gboolean bracketed = *text == '[' && colon[-1] == ']';
    g_autofree char *host =
        bracketed ? g_strndup(text + 1, colon - text - 2) : g_strndup(text, colon - text);
    if (bracketed)
        return uv_ip6_addr(host, (int)port, (struct sockaddr_in6 *)address) == 0;
    return uv_ip4_addr(g_str_equal(host, "localhost") ? "127.0.0.1" : host, (int)port,
                       (struct sockaddr_in *)address) == 0;
}

static gboolean is_loopback(const struct sockaddr_storage *address)
{
    if (address->ss_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

static void on_timer(uv_timer_t *timer);

static void on_connection(void *context, G_GNUC_UNUSED struct MHD_Connection *connection,
                          G_GNUC_UNUSED void **state, enum MHD_ConnectionNotificationCode code)
{
    HttpServer *server = context;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
        server->connections--;
        server->connection_closed = TRUE;
        return;
    }
    guint64 now = uv_now(server->timer->loop);
    if (++server->connections < MAX_CONNECTIONS || now < server->next_warning_at)
        return;
    g_warning("%s: %d connections are open, so new ones wait until some close", server->url,
              MAX_CONNECTIONS);
    server->next_warning_at = now + WARNING_PAUSE_MILLISECONDS;
}

/* Out of connections or descriptors, the library stops watching for new clients. It starts again
 * only in the run after the one that closed a connection, and asks for no such run itself. */
static void run(HttpServer *server)
{
    server->connection_closed = FALSE;
    MHD_run(server->daemon);
    MHD_UNSIGNED_LONG_LONG milliseconds = 0;
    if (server->connection_closed || MHD_get_timeout(server->daemon, &milliseconds) == MHD_YES)
        uv_timer_start(server->timer, on_timer, MAX(milliseconds, 1), 0);
}

static void on_timer(uv_timer_t *timer)
{
    run(timer->data);
}

static void on_ready(uv_poll_t *watcher, G_GNUC_UNUSED int status, G_GNUC_UNUSED int events)
{
    run(watcher->data);
}

void exchange_add_header(Exchange *exchange, const char *name, const char *value)
{
    g_ptr_array_add(((Conversation *)exchange)->answer_headers, g_strdup(name));
    g_ptr_array_add(((Conversation *)exchange)->answer_headers, g_strdup(value));
}

static void suspend(Conversation *conversation)
{
    conversation->suspended = TRUE;
    conversation->server->suspended++;
    MHD_suspend_connection(conversation->connection);
}

void exchange_resume(Exchange *exchange)
{
    Conversation *conversation = (Conversation *)exchange;
    if (!conversation->suspended)
        return;
    conversation->suspended = FALSE;
    conversation->server->suspended--;
    MHD_resume_connection(conversation->connection);
    uv_timer_start(conversation->server->timer, on_timer, 0, 0);
}

static void close_stream(Exchange *exchange)
{
    BodyStream stream = exchange->stream;
    exchange->stream = (BodyStream){0};
    g_queue_remove(&((Conversation *)exchange)->server->streaming, exchange);
    if (stream.close)
        stream.close(stream.context);
}

void exchange_answer(Exchange *exchange, guint status, const char *type, const char *body)
{
    Conversation *conversation = (Conversation *)exchange;
    exchange_add_header(exchange, "Content-Type", type);
    exchange_add_header(exchange, "X-Content-Type-Options", "nosniff");
    conversation->status = status;
    conversation->response =
        MHD_create_response_from_buffer(strlen(body), (void *)body, MHD_RESPMEM_MUST_COPY);
    char **headers = (char **)conversation->answer_headers->pdata;
    for (guint i = 0; i < conversation->answer_headers->len; i += 2)
        MHD_add_response_header(conversation->response, headers[i], headers[i + 1]);
    close_stream(exchange);
    exchange_resume(exchange);
}

void exchange_refuse(Exchange *exchange, guint status, const char *message)
{
    if (exchange->refuse) {
        exchange->refuse(exchange, status, message);
        return;
    }
    json_auto_t *json = json_pack("{so}", "error", text_to_json(message));
    g_autofree char *line = json_to_line(json);
    g_autofree char *body = g_strconcat(line, "\n", NULL);
    exchange_answer(exchange, status, "application/json", body);
}

static enum MHD_Result copy_value(void *context, enum MHD_ValueKind kind, const char *name,
                                  const char *value)
{
    Exchange *exchange = context;
    if (kind == MHD_HEADER_KIND)
        headers_add(exchange->headers, name, value ? value : "");
    else
        g_hash_table_insert(exchange->query, g_strdup(name),
                            g_utf8_make_valid(value ? value : "", -1));
    return MHD_YES;
}

static void refuse_size(Conversation *conversation)
{
    g_autofree char *message =
        g_strdup_printf("the body is over the limit of %zu bytes", conversation->max_bytes);
    exchange_refuse(&conversation->exchange, MHD_HTTP_CONTENT_TOO_LARGE, message);
}

static Conversation *begin(HttpServer *server, struct MHD_Connection *connection,
                           const char *method, const char *path)
{
    Conversation *conversation = g_new0(Conversation, 1);
    Exchange *exchange = &conversation->exchange;
    *exchange = (Exchange){.method = method,
                           .path = path,
                           .headers = headers_new(),
                           .query = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                           .body = g_string_new(NULL),
                           .on_loopback = server->on_loopback};
    conversation->server = server;
    conversation->connection = connection;
    conversation->answer_headers = names_new();
    MHD_get_connection_values(connection, MHD_HEADER_KIND, copy_value, exchange);
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, copy_value, exchange);
    conversation->max_bytes = server->handler.admit(exchange, server->handler.context);
    if (exchange->stream.take)
        g_queue_push_tail(&server->streaming, exchange);
    const char *declared = headers_get(exchange->headers, "Content-Length");
    if (!conversation->response && declared &&
        g_ascii_strtoull(declared, NULL, 10) > conversation->max_bytes)
        refuse_size(conversation);
    return conversation;
}

/* An answer must wait for the end of an upload, so the rest of a refused one is thrown away. */
static void take_upload(Conversation *conversation, const char *bytes, gsize length)
{
    HttpServer *server = conversation->server;
    GString *body = conversation->exchange.body;
    if (conversation->response)
        return;
    const BodyStream *stream = &conversation->exchange.stream;
    conversation->received += length;
    if (conversation->received > conversation->max_bytes) {
        refuse_size(conversation);
    } else if (stream->take) {
        if (!stream->take(stream->context, bytes, length))
            suspend(conversation);
    } else if (server->buffered_bytes + length > MAX_BUFFERED_BYTES) {
        exchange_refuse(&conversation->exchange, MHD_HTTP_SERVICE_UNAVAILABLE,
                        "the server is busy");
    } else {
        g_string_append_len(body, bytes, (gssize)length);
        server->buffered_bytes += length;
    }
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method,
                                  G_GNUC_UNUSED const char *version, const char *upload,
                                  size_t *upload_length, void **state)
{
    HttpServer *server = context;
    Conversation *conversation = *state;
    if (!conversation) {
        *state = conversation = begin(server, connection, method, path);
        /* A client that is still sending would miss an early answer, unless it waits to be asked.
         */
        if (!conversation->response || !headers_get(conversation->exchange.headers, "Expect"))
            return MHD_YES;
    } else if (*upload_length) {
        take_upload(conversation, upload, *upload_length);
        *upload_length = 0;
        return MHD_YES;
    }
    const BodyStream *stream = &conversation->exchange.stream;
    if (g_queue_remove(&server->streaming, conversation))
        stream->end(stream->context);
    else if (!conversation->response)
        server->handler.handle(&conversation->exchange, server->handler.context);
    if (conversation->response)
        return MHD_queue_response(connection, conversation->status, conversation->response);
    suspend(conversation);
    return MHD_YES;
}

static void on_completed(void *context, G_GNUC_UNUSED struct MHD_Connection *connection,
                         void **state, G_GNUC_UNUSED enum MHD_RequestTerminationCode code)
{
    g_autofree Conversation *conversation = g_steal_pointer(state);
    if (!conversation)
        return;
    close_stream(&conversation->exchange);
    ((HttpServer *)context)->buffered_bytes -= conversation->exchange.body->len;
    headers_free(conversation->exchange.headers);
    g_hash_table_unref(conversation->exchange.query);
    g_string_free(conversation->exchange.body, TRUE);
    g_ptr_array_unref(conversation->answer_headers);
    g_clear_pointer(&conversation->response, MHD_destroy_response);
}

/* Fills in the port that the system chose. */
static int listen_at(struct sockaddr_storage *address)
{
    int listener = socket(address->ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    socklen_t length = sizeof *address;
    if (listener < 0 ||
        (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
         bind(listener, (struct sockaddr *)address, length) == 0 &&
         listen(listener, SOMAXCONN) == 0 &&
         getsockname(listener, (struct sockaddr *)address, &length) == 0))
        return listener;
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

HttpServer *http_server_new(uv_loop_t *loop, const char *address, HttpHandler handler,
                            GError **error)
{
    struct sockaddr_storage place = {0};
    int listener = http_parse_address(address, &place) ? listen_at(&place) : -1;
    HttpServer *server = g_new0(HttpServer, 1);
    if (listener >= 0)
        server->daemon = MHD_start_daemon(
            MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, server,
            MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED, on_completed, server,
            MHD_OPTION_NOTIFY_CONNECTION, on_connection, server, MHD_OPTION_CONNECTION_LIMIT,
            (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
            MHD_OPTION_END);
    if (!server->daemon) {
        fail(error, ERROR_INPUT, "cannot listen on %s: %s", address, g_strerror(errno));
        g_free(server);
        return NULL;
    }
    server->handler = handler;
    server->on_loopback = is_loopback(&place);
    server->url = g_strdup_printf("http://%.*s:%d", (int)(strrchr(address, ':') - address), address,
                                  ntohs(((struct sockaddr_in *)&place)->sin_port));
    server->timer = timer_new(loop, server);
    server->watcher = g_new0(uv_poll_t, 1);
    uv_poll_init(loop, server->watcher,
                 MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    server->watcher->data = server;
    uv_poll_start(server->watcher, UV_READABLE, on_ready);
    return server;
}

void http_server_free(HttpServer *server)
{
    /* Sends the answers that are ready. */
    MHD_run(server->daemon);
    handle_free(server->watcher);
    handle_free(server->timer);
    MHD_stop_daemon(server->daemon);
    g_free(server->url);
    g_free(server);
}

void http_server_cut_streams(HttpServer *server, const char *reason)
{
    while (server->streaming.length)
        exchange_refuse(g_queue_peek_head(&server->streaming), MHD_HTTP_SERVICE_UNAVAILABLE,
                        reason);
}

gboolean http_server_rests(const HttpServer *server)
{
    return server->suspended == 0;
}

const char *http_server_url(const HttpServer *server)
{
    return server->url;
}

gboolean http_server_is_on_loopback(const HttpServer *server)
{
    return server->on_loopback;
}
