/* The text of the one comment on a pull request. */
#pragma once

#include "model/triage.h"
#include "reply/links.h"

/* How the jobs stand on a pull request's newest commit. */
typedef struct {
    const char *commit; /* may be NULL */
    GPtrArray *runs;    /* the last run of each job that failed */
    GPtrArray *triages; /* of each of those */
    GPtrArray *awaited; /* the jobs that failed on an earlier commit, and have not run on this */
} JobResults;

/* Starts with the marker. */
void write_pull_request_comment(Writer *writer, const Venue *venue, const JobResults *results);
