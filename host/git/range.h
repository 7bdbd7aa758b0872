/* Reads a range of a repository's commits as changes. */
#pragma once

#include "model/report.h"

/* Returns a Report for each commit of GOOD..BAD that is not a merge, the newest first, with its
 * hash for an id. `attributes` is a file that tells git each language's functions. Fails if there
 * are more than `most`. The caller unrefs the list. */
GPtrArray *git_read_range(const char *folder, const char *range, const char *attributes, guint most,
                          GError **error);
