/* Turns merged pull requests and commits into `report` events of the kind `change`. */
#pragma once

#include "github/base/section.h"

/* What change_from_node reads. A query spreads it as `...change`. */
#define CHANGE_FRAGMENT                                                                            \
    "fragment change on PullRequest {"                                                             \
    " number url title body mergedAt updatedAt authorAssociation author { __typename login }"      \
    " repository { nameWithOwner isPrivate } labels(first: 20) { nodes { name } }"                 \
    " mergeCommit { oid parents(first: 1) { nodes { oid } } }"                                     \
    " files(first: 100) { nodes { path } } }"

/* Each is of the flow's repository. `pull` and `commit` are in the shapes of the REST API. */
json_t *change_from_pull(Flow *flow, const json_t *pull);
json_t *change_from_node(Flow *flow, const json_t *node);
json_t *change_from_commit(Flow *flow, const json_t *commit);

/* Sets `files`, and `functions` from their patches. `files` is a list from the REST API. */
void change_set_files(json_t *change, const json_t *files);
/* The hash of a commit's first parent, or "". */
const char *commit_parent(const json_t *commit);
char *commit_change_id(const char *project, const char *hash);
