/* Streams a file through extraction, as a step of a flow. */
#pragma once

#include "common/request.h"
#include "github/base/section.h"

typedef struct {
    const char *url;
    gboolean with_token; /* which never follows a redirect */
    gboolean limited;    /* to `max_attachment_mb` */
    const char *job;     /* unless NULL, it is the log of this job, which ended with `result` */
    CmJobResult result;
    void (*handler)(Flow *flow, const Answer *answer, json_t *data);
    json_t *data;
} Download;

/* Schedules the download, which it copies. */
void download(Flow *flow, const Download *download);
size_t download_limit(const Flow *flow);
/* Logs that a file was too large, or on a host that is not allowed. */
void download_warn_of_limits(const Flow *flow, const Answer *answer);
