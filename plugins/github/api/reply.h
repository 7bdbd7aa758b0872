/* An answer from the API. */
#pragma once

#include "github/base/section.h"

enum {
    HTTP_NOT_MODIFIED = 304,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_GONE = 410,
    HTTP_UNPROCESSABLE = 422,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_SERVER_ERROR = 500,
    HTTP_BAD_GATEWAY = 502,
    HTTP_GATEWAY_TIMEOUT = 504,
};

typedef struct {
    const char *url;
    int status;
    json_t *json;
    const char *etag;
    const char *next; /* the address of the next page, or NULL */
    gint64 date;      /* by the server's clock */
} Reply;

gboolean reply_is_success(const Reply *reply);
gboolean reply_is_missing(const Reply *reply);
/* Its message and errors, on one short line. */
char *reply_explanation(const Reply *reply);
/* Fails the flow with what the server said. */
void reply_fail(Flow *flow, const Reply *reply);
