/* The action that runs a workflow's failed jobs again. */
#pragma once

#include "job.h"

/* A step. `run` is the run's id. */
void rerun_failed_jobs(Job *job, json_t *run);
