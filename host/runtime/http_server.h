/* libmicrohttpd, polled by the loop. */
#pragma once

#include <crashmatch/plugin.h>
#include <glib.h>
#include <uv.h>

typedef struct HttpServer HttpServer;

/* Takes a body as it arrives, in place of the exchange's `body` and the server's `handle`. */
typedef struct {
    /* Returns FALSE to pause the body until exchange_resume. */
    gboolean (*take)(void *context, const char *bytes, gsize length);
    CmCallback end;   /* of the body: this must answer, now or later */
    CmCallback close; /* called last, once the exchange has been answered or its client has gone */
    void *context;
} BodyStream;

/* One request and its answer. It lasts until it is answered, and until then any thread may read it.
 */
typedef struct Exchange {
    const char *method;
    const char *path;
    CmHeaders *headers;
    GHashTable *query;
    GString *body;
    gboolean on_loopback; /* the server listens there alone */
    /* If `admit` sets this, it answers in place of exchange_refuse's JSON. */
    void (*refuse)(struct Exchange *exchange, guint status, const char *message);
    BodyStream stream; /* `admit` may set this */
} Exchange;

typedef struct {
    /* Before the body is read: returns the most bytes that it may have, or answers at once. */
    gsize (*admit)(Exchange *exchange, void *context);
    /* Must answer, now or later. */
    void (*handle)(Exchange *exchange, void *context);
    void *context;
} HttpHandler;

/* Reads "127.0.0.1:8080", "[::1]:8080" or "localhost:8080". */
gboolean http_parse_address(const char *text, struct sockaddr_storage *address);

HttpServer *http_server_new(uv_loop_t *loop, const char *address, HttpHandler handler,
                            GError **error);
/* Every exchange must have been answered. */
void http_server_free(HttpServer *server);
/* Refuses each exchange whose streamed body has not ended. */
void http_server_cut_streams(HttpServer *server, const char *reason);
gboolean http_server_rests(const HttpServer *server);
gboolean http_server_is_on_loopback(const HttpServer *server);
/* With the port that it really has. */
const char *http_server_url(const HttpServer *server);

/* These are for the loop. A header is added before the answer. */
void exchange_add_header(Exchange *exchange, const char *name, const char *value);
void exchange_answer(Exchange *exchange, guint status, const char *type, const char *body);
void exchange_resume(Exchange *exchange);
/* Answers {"error": message}. */
void exchange_refuse(Exchange *exchange, guint status, const char *message);
