/* The jobs of a workflow run, and the builds that they become. */
#pragma once

#include "github/base/section.h"

gboolean job_has_failed(const json_t *job);
/* A cancelled or skipped job has neither passed nor failed. */
gboolean job_has_result(const json_t *job);

/* Schedules requests that fill `jobs` with those of every attempt, each execution once. */
void jobs_read(Flow *flow, gint64 run, json_t *jobs);
/* The job that most likely uploaded an artifact, or NULL. GitHub does not say. */
json_t *jobs_find_uploader(const json_t *jobs, const json_t *artifact);

/* The same on every branch and pull request, such as "ci / test (linux)". */
char *job_name(const json_t *run, const json_t *job);
char *job_log_url(Flow *flow, const json_t *job);
/* A `report` event, with the `attachments` and `notes` that evidence.h has put in the job. */
json_t *job_event(Flow *flow, const json_t *run, const json_t *job);
/* The name of the workflow's file, less its folder and ending. */
char *run_workflow_stem(const json_t *run);
