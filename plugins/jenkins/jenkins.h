/* One `jenkins` section, and the requests that its tasks make. */
#pragma once

#include "common/request.h"

typedef struct Sweep Sweep;

typedef struct {
    Site site;
    const char *const *patterns;
    const char *webhook_secret;
    Sweep *sweep;    /* the pass over all jobs that is under way, or NULL */
    gboolean hinted; /* a webhook came since that pass began */
} Jenkins;

struct Flow {
    FlowCore core;
    Jenkins *jenkins;
    gboolean anonymous; /* send no credentials */
    int builds_read;
};

Flow *jenkins_flow_new(Jenkins *jenkins, CmTask *task);
/* A GET of `url`, with the credentials that the flow may use. */
CmRequest jenkins_request(const Flow *flow, const char *url);
/* Asks for the fields in `tree` of the page at `url`. */
void jenkins_get(Flow *flow, const char *url, const char *tree, AnswerHandler done, void *context);
/* Whether the problem is not particular to one job or build. */
gboolean server_is_unavailable(const Answer *answer);
