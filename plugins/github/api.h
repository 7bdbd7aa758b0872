/* Requests to the REST API, as steps of a job. */
#pragma once

#include "job.h"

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
};

typedef struct {
    const char *url;
    int status;
    json_t *json;
    const char *etag;
    const char *next; /* the address of the next page, or NULL */
    gint64 date;      /* by the server's clock */
} Reply;

typedef void (*ReplyHandler)(Job *job, const Reply *reply, json_t *data);

typedef struct {
    const char *method; /* NULL for GET */
    const char *url;    /* whole, or else what follows /repos/OWNER/REPO */
    const json_t *body;
    const char *etag;
    const char *authorization; /* in place of the repository's */
    gboolean list;             /* the answer must be an array, and not an object */
    gboolean answers_nothing;  /* a success may have no body */
    gboolean raw;              /* it is a file's text, which comes as the `content` of an object */
    /* The handler also gets refusals. A rate limit or a rejected token always fails the job. */
    gboolean lenient;
    gboolean hears_failures; /* it also gets the server's own failures, from 500 up */
    gboolean repeats_badly;  /* doing it twice is not the same as doing it once */
    ReplyHandler handler;
    json_t *data;
} Call;

/* Copies the call. */
void api_call(Job *job, const Call *call);
/* Fails the job with what the server said. */
void api_fail(Job *job, const Reply *reply);
/* The query that asks for pages of `size` items. */
char *api_page_query(const Job *job, int size);

gboolean reply_is_success(const Reply *reply);
gboolean reply_is_missing(const Reply *reply);
