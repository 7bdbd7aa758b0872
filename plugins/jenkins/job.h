/* Lists a job's new builds, and reads those that its ledger owes. */
#pragma once

#include "jenkins.h"

/* The cursor that holds `since` when the source is watched, and whether its history is `loaded`. */
#define SOURCE_CURSOR "source"

enum { BUILDS_PER_POLL = 50 };

/* A job's part in a sweep, which may span several polls. */
typedef struct {
    char *name;
    gboolean in_multibranch;
    json_t *last_build; /* JSON null if it has none, and NULL if the folder did not say */
    gboolean listed;
    gint64 tried; /* this sweep is done with the builds up to this number */
    gboolean done;
    char *problem; /* why its builds could not be listed, or NULL */
} Job;

void job_free(Job *job);
/* Schedules the steps. They stop short of `done` once the flow has read BUILDS_PER_POLL builds. */
void job_visit(Flow *flow, Job *job);
