/* The names and addresses of repositories, issues, runs and pages. */
#pragma once

#include <glib.h>

gboolean is_repository_name(const char *name);
/* A parameter of an address's query, or 0 unless it is a positive number. */
gint64 url_query_number(const char *url, const char *name);
/* The address, which must have a query, with that parameter set. */
char *url_with_number(const char *url, const char *name, gint64 number);
/* The number in an address that ends in OWNER/REPO/issues/N, or 0. `repository` may be NULL. */
gint64 parse_issue_url(const char *url, char **repository);
/* The run in OWNER/REPO/actions/runs/RUN, or 0. `job`, unless NULL, gets the number after a
 * further /job/, or 0. This is a build's id, and what follows the site in its address. */
gint64 parse_run_path(const char *path, char **repository, gint64 *job);
/* All or the start of a commit's hash. */
gboolean is_commit_hash(const char *text);
