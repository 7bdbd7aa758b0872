/* The reports that a person means by an id, an address or a number. `project` may be NULL. */
#pragma once

#include "store/database.h"

GPtrArray *reports_named_by(Store *store, const char *line, const char *project);
/* The id of the only one. A number is looked for in `project` first, and means an issue before a
 * build. */
char *only_report_named_by(Store *store, const char *name, const char *project, GError **error);
