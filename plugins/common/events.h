/* Reading a service's JSON, and writing the host's events. */
#pragma once

#include "common/site.h"

#include "common/payload.h"

/* A cursor that holds a JSON object, or a new empty object. The caller releases it. */
json_t *cursor_load(const Site *site, const char *key);
void events_add_cursor(json_t *events, const char *key, const json_t *value);
/* Says that a project's history is loaded. */
void events_add_backfill(json_t *events, const char *project);
/* Submits the events, if there are any, and empties the list. */
void events_submit(json_t *events, const Site *site, CmTask *task);
