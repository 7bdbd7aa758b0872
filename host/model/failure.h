/* A failure is the occurrences that a triager would call the same. This is how one stands at one
 * moment, for one audience. Unknown strings are NULL, and unknown numbers are 0. */
#pragma once

#include "model/signature.h"

typedef enum { STATE_NEW, STATE_KNOWN, STATE_FIXED, STATE_REGRESSED } FailureState;

/* Whose fault it is in a pull request's run. Any other report has BLAME_NONE. */
typedef enum {
    BLAME_NONE,
    BLAME_INFRASTRUCTURE,
    BLAME_KNOWN,
    BLAME_ON_BASE,
    BLAME_FLAKY,
    BLAME_NEW,
} Blame;

/* By their enums, and ended by NULL. */
extern const char *const failure_state_names[];
extern const char *const blame_names[];

typedef struct {
    char *id;
    FailureClass class;
    FailureState state;
    gboolean generic;
    gboolean flaky;
    gboolean muted;
    char *issue;
    int occurrences;
    gint64 first_seen;
    gint64 last_seen;

    int runs;           /* of the jobs that have shown it, since each first did */
    int failed_runs;    /* those of `runs` that had it */
    char *since;        /* the run that began its latest unbroken series */
    char *commit_range; /* GOOD..BAD, in which it began or came back */
    char *confined_to;  /* the one machine or platform that has it, where the counts show that */

    /* In a triage alone. */
    char *fingerprint; /* of the report's signature that shows it */
    char *summary;
    Blame blame;
    int clean_runs; /* of the base branch's job, since it was last seen there */
} Failure;

Failure *failure_new(void);
void failure_free(Failure *failure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Failure, failure_free)
json_t *failure_to_json(const Failure *failure);
/* Leaves a field that is not valid unknown. */
Failure *failure_from_json(const json_t *object);

/* A list that owns its failures. */
GPtrArray *failures_new(void);
json_t *failures_to_json(const GPtrArray *failures);
void failures_read(GPtrArray *failures, const json_t *array);
