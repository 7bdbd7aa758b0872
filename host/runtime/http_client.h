/* libcurl's multi-socket interface on the loop. */
#pragma once

#include <crashmatch/plugin.h>
#include <curl/curl.h>
#include <uv.h>

typedef struct HttpClient HttpClient;
/* `owner` is the handle's CURLOPT_PRIVATE. The handle has been removed from the client. */
typedef void (*HttpFinished)(void *owner, CURLcode code);

HttpClient *http_client_new(uv_loop_t *loop, HttpFinished finished);
void http_client_free(HttpClient *client);
void http_client_add(HttpClient *client, CURL *handle);
void http_client_remove(HttpClient *client, CURL *handle);

/* Why a transfer failed and what to look at, in words that stay the same from try to try. `detail`
 * is curl's own text, which goes to the debug log. */
const char *http_explain_error(CURLcode code, const char *detail);
