/* Twins are two open issues that may be duplicates. */
#pragma once

#include "engine/engine.h"
#include "model/progress.h"

/* Triages each open issue against those before it. Returns a list, the surest first, of {"ids",
 * "projects", "probability", "sure", "evidence", "reasons"}: the earlier issue is first, and the
 * reasons are from reason_new. `project` may be NULL. NULL without `error` means that `progress`
 * gave up. */
json_t *twins_find(Engine *engine, const char *project, Progress progress, GError **error);
