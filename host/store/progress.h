/* How far each source has read, and since when the bot has watched it. */
#pragma once

#include "store/database.h"

/* A NULL value removes the cursor. */
void store_set_cursor(Store *store, const char *source, const char *key, const char *value);
/* The source's cursors, by key. The caller unrefs the table. */
GHashTable *store_cursors(Store *store, const char *source);

/* Notes that the source is watched from `now`, unless it already was. Switching posting on starts
 * the watch of all its projects again. */
void store_watch_source(Store *store, const char *source, gboolean posting, gint64 now);
void store_watch_project(Store *store, const char *source, const char *project, gint64 now);
void store_rename_watches(Store *store, const char *project, const char *to);
/* Reports filed before this time are backlog. */
gint64 store_watched_since(Store *store, const char *source, const char *project);
