/* The reports that a person means by an id, an address or a number. `project` may be NULL. */
#pragma once

#include "store/database.h"

GPtrArray *find_named_reports(Store *store, const char *line, const char *project);
/* The id of the only one. A number is looked for in `project` first, and means an issue before a
 * build. */
char *find_named_report(Store *store, const char *name, const char *project, GError **error);
