/* The action that runs a workflow's failed jobs again. */
#pragma once

#include "github/base/section.h"

/* A step. `run` is the run's id. */
void rerun_failed_jobs(Flow *flow, json_t *run);
