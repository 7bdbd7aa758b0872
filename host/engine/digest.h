/* The red builds of a period, grouped by failure. It reads the store alone, so any connection will
 * do. docs/builds.md describes the JSON. */
#pragma once

#include "store/store.h"

/* A NULL project stands for all. */
json_t *digest_gather(Store *store, Audience audience, const char *project, gint64 since);
