#include "runtime/http_client.h"

#include <glib.h>

#include "runtime/loop_queue.h"

enum { CONNECTIONS_PER_HOST = 8 };

struct HttpClient {
    uv_loop_t *loop;
    CURLM *multi;
    uv_timer_t *timer;
    HttpFinished finished;
};

static void act(HttpClient *client, curl_socket_t socket, int events)
{
    int count = 0;
    curl_multi_socket_action(client->multi, socket, events, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(client->multi, &count));) {
        CURL *handle = message->easy_handle;
        CURLcode code = message->data.result;
        char *owner = NULL;
        curl_easy_getinfo(handle, CURLINFO_PRIVATE, &owner);
        curl_multi_remove_handle(client->multi, handle);
        client->finished(owner, code);
    }
}

static void on_timeout(uv_timer_t *timer)
{
    act(timer->data, CURL_SOCKET_TIMEOUT, 0);
}

static int set_timer(G_GNUC_UNUSED CURLM *multi, long milliseconds, void *context)
{
    HttpClient *client = context;
    if (milliseconds < 0)
        uv_timer_stop(client->timer);
    else /* libuv runs a timer of zero again before it polls. */
        uv_timer_start(client->timer, on_timeout, MAX(milliseconds, 1), 0);
    return 0;
}

/* libuv stops a watcher on an error; curl finds the cause when it tries the socket. */
static void on_ready(uv_poll_t *watcher, int status, int events)
{
    uv_os_fd_t socket = -1;
    uv_fileno((uv_handle_t *)watcher, &socket);
    act(watcher->data, socket,
        status < 0 ? CURL_CSELECT_IN | CURL_CSELECT_OUT
                   : (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
                         (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
}

static int watch(G_GNUC_UNUSED CURL *handle, curl_socket_t socket, int wanted, void *context,
                 void *assigned)
{
    HttpClient *client = context;
    uv_poll_t *watcher = assigned;
    if (wanted == CURL_POLL_REMOVE) {
        if (watcher)
            handle_free(watcher);
        return 0;
    }
    if (!watcher) {
        watcher = g_new0(uv_poll_t, 1);
        if (uv_poll_init_socket(client->loop, watcher, socket) != 0) {
            g_free(watcher);
            return 0;
        }
        watcher->data = client;
        curl_multi_assign(client->multi, socket, watcher);
    }
    uv_poll_start(watcher,
                  (wanted & CURL_POLL_IN ? UV_READABLE : 0) |
                      (wanted & CURL_POLL_OUT ? UV_WRITABLE : 0),
                  on_ready);
    return 0;
}

HttpClient *http_client_new(uv_loop_t *loop, HttpFinished finished)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    HttpClient *client = g_new(HttpClient, 1);
    *client = (HttpClient){loop, curl_multi_init(), timer_new(loop, client), finished};
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, watch);
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_MAX_HOST_CONNECTIONS, (long)CONNECTIONS_PER_HOST);
    /* On HTTP/2, curl would buffer a paused download in memory while the others go on. */
    curl_multi_setopt(client->multi, CURLMOPT_PIPELINING, CURLPIPE_NOTHING);
    return client;
}

void http_client_free(HttpClient *client)
{
    curl_multi_cleanup(client->multi);
    handle_free(client->timer);
    g_free(client);
    curl_global_cleanup();
}

void http_client_add(HttpClient *client, CURL *handle)
{
    curl_multi_add_handle(client->multi, handle);
}

void http_client_remove(HttpClient *client, CURL *handle)
{
    curl_multi_remove_handle(client->multi, handle);
}

const char *http_explain_error(CURLcode code, const char *detail)
{
    g_debug("curl: %s", *detail ? detail : curl_easy_strerror(code));
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
        return "the server's name is not known; check the address, and this machine's DNS";
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_PROXY:
        return "the proxy cannot be used; check https_proxy and http_proxy";
    case CURLE_COULDNT_CONNECT:
        return "nothing answers there; check the address, and that the server is up";
    case CURLE_OPERATION_TIMEDOUT:
        return "the server did not answer in time; if it is only slow, raise timeout_seconds";
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        return "the server's certificate is not trusted; check its name and dates, or set "
               "SSL_CERT_FILE for a private authority or a self-signed certificate";
    case CURLE_SSL_CONNECT_ERROR:
        return "no secure connection could be made; check that the server speaks https";
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_WEIRD_SERVER_REPLY:
        return "the answer is not HTTP; check the address and its port";
    case CURLE_BAD_CONTENT_ENCODING:
        return "the answer's compression is damaged";
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return "the connection broke before the whole answer came; check the server and any proxy";
    default:
        return curl_easy_strerror(code);
    }
}
