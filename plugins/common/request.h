/* Requests, as something that a step of a flow waits for. Each ends in `done`, with an answer that
 * lasts until that returns. The `size` and `sink` of a CmRequest need not be set. */
#pragma once

#include "common/flow.h"

typedef struct {
    char *address;     /* of the request, less its query */
    char *problem;     /* NULL after a whole 2xx */
    CmOutcome outcome; /* what the problem means for the task */
    gint64 wait_seconds;
    int status;                 /* 0 if there is no whole answer */
    const CmResponse *response; /* NULL for a log */
    json_t *json;               /* an object: the body, or a log as an attachment */
    char *disposition;          /* a log's Content-Disposition header, or NULL */
} Answer;

typedef void (*AnswerHandler)(void *context, Answer *answer);

/* `parse`, which may be NULL, is called off the loop with a whole 2xx, and may set a problem. */
void request_bytes(Flow *flow, const CmRequest *request, AnswerHandler parse, AnswerHandler done,
                   void *context);
void request_json(Flow *flow, const CmRequest *request, AnswerHandler done, void *context);

/* Streams a log, or an archive of logs, through extraction. The attachment's id is its address. */
void request_log(Flow *flow, const CmRequest *request, AnswerHandler done, void *context);
/* The same for the log of a CI job whose result is known: see `extract_job` in plugin.h. */
void request_job_log(Flow *flow, const CmRequest *request, const char *job, CmJobResult result,
                     AnswerHandler done, void *context);
/* The same for bytes at hand. */
void read_log(Flow *flow, const char *address, GBytes *log, AnswerHandler done, void *context);

void answer_set_problem(Answer *answer, CmOutcome outcome, const char *problem);
/* Makes a web page a problem, since that is how a server asks for a login. Returns FALSE for one.
 */
gboolean answer_expect_data(Flow *flow, Answer *answer);
/* Logs the problem, once for its address. */
void answer_warn(Flow *flow, const Answer *answer);
/* Fails the flow with the problem. */
void answer_fail(Flow *flow, const Answer *answer);
