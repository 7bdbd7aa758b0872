/* A build's change sets as `change` reports, and the commits since a build that passed. */
#pragma once

#include "common/site.h"

#include <jansson.h>

#define CHANGE_SET_FIELDS "items[commitId,msg,comment,timestamp,affectedPaths,author[fullName]]"

/* Appends a report for each commit. `previous` is the JSON of the build before, or NULL. Adds to
 * `changed` the build's number under the remote of each repository that has changes. */
void changes_describe(const Site *site, const char *url, const json_t *build,
                      const json_t *previous, json_t *reports, json_t *changed);

/* "GOOD..BAD" for the main checkout, then for each other that `changed` since `good`, the JSON of
 * the last build that passed; or NULL. The caller frees it. */
char *changes_commit_ranges(const Site *site, const json_t *build, const json_t *good,
                            const json_t *changed);
