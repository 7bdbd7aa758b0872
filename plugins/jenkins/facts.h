/* What a build's JSON says of its result, and of where and on what it ran. */
#pragma once

#include "address.h"
#include "checkouts.h"

#define STATE_FIELDS "number,result,building,inProgress,timestamp"
#define ACTIONS_FIELD                                                                              \
    "actions[" CHECKOUT_FIELDS ",objectUrl,parameters[name,value],causes[shortDescription],"       \
    "revision[hash,pullHash,head[name,origin[name],target[name]]]]"

typedef enum {
    ENDING_NONE_YET,
    ENDING_PASSED,
    ENDING_FAILED, /* or unstable, or stopped by a time limit */
    ENDING_ABORTED_UNEXPLAINED,
    ENDING_CALLED_OFF, /* by a person or a newer build, or never built */
} Ending;

Ending build_ending(const json_t *build);

/* As "linux-aarch64", from the PLATFORM parameter, the matrix axes or the job's name; or NULL. The
 * caller frees it. */
char *build_platform(const json_t *build, const BuildAddress *address);

/* A report's `commit`, `branch`, `pull_request` and `fork`, as far as they are known. `project` is
 * the repository of a job that names none. The caller releases the object. */
json_t *build_subject(const json_t *build, const BuildAddress *address, const char *project);
