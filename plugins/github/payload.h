/* Reads the values in GitHub's JSON, where any field may be null, absent or of another type. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Never NULL: "" stands for anything but a string. */
const char *text_at(const json_t *object, const char *key);
gint64 number_at(const json_t *object, const char *key);
/* Seconds since 1970, or 0. */
gint64 time_at(const json_t *object, const char *key);
/* The object under `key`, which is added if there is none. */
json_t *object_at(json_t *object, const char *key);
void set_text(json_t *object, const char *key, const char *text);
void set_number(json_t *object, const char *key, gint64 number);
/* Sets `key` to the string that `from` has under `from_key`, or else to null. */
void copy_text(json_t *object, const char *key, const json_t *from, const char *from_key);

gint64 seconds_now(void);
char *format_time(gint64 seconds);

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
