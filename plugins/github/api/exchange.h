/* One request to the API and its answer, as a step of a flow. */
#pragma once

#include "github/api/reply.h"

typedef void (*ReplyHandler)(Flow *flow, const Reply *reply, json_t *data);

typedef struct {
    const char *method; /* NULL for GET */
    const char *url;    /* whole, or else what follows /repos/OWNER/REPO */
    const json_t *body;
    const char *etag;
    const char *authorization; /* in place of the repository's */
    gboolean list;             /* the answer must be an array, and not an object */
    gboolean answers_nothing;  /* a success may have no body */
    gboolean raw;              /* it is a file's text, which comes as the `content` of an object */
    /* The handler also gets refusals. A rate limit or a rejected token always fails the flow. */
    gboolean lenient;
    gboolean hears_failures; /* it also gets the server's own failures, from 500 up */
    gboolean graphql;
    gboolean repeats_badly; /* doing it twice is not the same as doing it once */
    ReplyHandler handler;
    json_t *data;
} Call;

/* Schedules the call, which it copies. `renew`, unless NULL, schedules the fetching of a new token
 * for the flow's repository. */
void exchange_schedule(Flow *flow, const Call *call, void (*renew)(Flow *flow));
