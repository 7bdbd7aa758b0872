/* Where and on what a build ran, or where a change landed. What is unknown is "". */
#pragma once

#include "match/facts/payload.h"

typedef struct {
    const char *job;
    const char *branch;
    const char *commit;
    const char *parent;
    const char *pull_request;
    const char *machine;
    const char *platform;
    gboolean fork;
} RunFact;

void run_fact_write(GByteArray *payload, const Report *report);
/* The strings last as long as the payload. */
RunFact run_fact_read(const Payload *payload);
