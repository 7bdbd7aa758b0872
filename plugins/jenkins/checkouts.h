/* Which commits a build built. A checkout is {remote, commit, branch}, where only `commit` is sure
 * to be there. */
#pragma once

#include "common/payload.h"

/* What belongs in `actions[...]` of a tree. */
#define CHECKOUT_FIELDS                                                                            \
    "remoteUrls,lastBuiltRevision[SHA1,branch[name]],"                                             \
    "buildsByBranchName[buildNumber,marked[SHA1,branch[name]],revision[SHA1]]"

/* One for each repository, in order. The caller releases the list. */
json_t *build_checkouts(const json_t *build);
/* The checkout of `remote`, or NULL. */
const json_t *checkout_of(const json_t *checkouts, const char *remote);
/* A build checks out libraries too: this prefers the project's repository, then the last. */
const json_t *main_checkout(const json_t *checkouts, const char *project);

/* The lists of commits that the build has over the one before it, each oldest first. The caller
 * releases the list. */
json_t *build_change_sets(const json_t *build);
const char *newest_change(const json_t *change_set);

/* As "owner/repo", from an address of any of git's kinds; or NULL. The caller frees it. */
char *repository_of_remote(const char *remote);
