/* Completes a set of issues, and emits them: a backport gives way to its main issue, and each issue
 * gets its backports' versions, all its comments and its crash files. */
#pragma once

#include "jira.h"

typedef struct {
    Flow *flow;
    gboolean tracked;   /* cursors remember what each issue held */
    json_t *projects;   /* the names of those in the events */
    json_t *incomplete; /* the keys of issues with a part that may be readable later */

    json_t *issues;    /* by key */
    json_t *backports; /* by key */
    json_t *wanted;    /* keys to look up */
    void *place;       /* in `issues` */
    json_t *issue;
    json_t *held; /* the cursor of what the issue held when it was last read, or NULL */
    json_t *parts;
    size_t next_attachment;
} Batch;

void batch_init(Batch *batch, Flow *flow);
void batch_clear(Batch *batch);
void batch_add_issues(Batch *batch, const json_t *issues);
void batch_add_key(Batch *batch, const char *key);
/* The step that does it. Takes a Batch. */
void batch_complete(void *pointer);
