/* Reads a service's JSON, where any member may be null, absent or of another type, and writes the
 * members of events. */
#pragma once

#include <glib.h>
#include <jansson.h>

#define SECONDS_PER_DAY ((gint64)24 * 60 * 60)

/* A member's text, or else "". */
const char *text_at(const json_t *object, const char *key);
/* A member's text, or else NULL. */
const char *find_text(const json_t *object, const char *key);
/* A member's number, or else 0. */
gint64 number_at(const json_t *object, const char *key);
gboolean flag_at(const json_t *object, const char *key);
/* An ISO 8601 member in seconds since 1970, or else 0. */
gint64 time_at(const json_t *object, const char *key);
/* The object or the list under `key`, which is added if there is none. */
json_t *object_at(json_t *object, const char *key);
json_t *list_at(json_t *object, const char *key);

gboolean list_has_text(const json_t *list, const char *text);
/* Appends `text` unless it is NULL or already there. */
void list_add_text(json_t *list, const char *text);

/* NULL removes the member. The text need not be valid UTF-8. */
void set_text(json_t *object, const char *key, const char *text);
void set_number(json_t *object, const char *key, gint64 number);
void set_flag(json_t *object, const char *key, gboolean flag);
/* Sets a time in seconds since 1970, unless that is unknown (0) or out of range. */
void set_time(json_t *object, const char *key, gint64 seconds);
/* Sets `key` to the text that `from` has under `from_key`, or else to null. */
void copy_text(json_t *object, const char *key, const json_t *from, const char *from_key);

gint64 seconds_now(void);
/* In ISO 8601. The caller frees it. */
char *format_time(gint64 seconds);
