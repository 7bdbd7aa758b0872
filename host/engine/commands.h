/* The `/crashmatch` commands that people with write access give in comments. */
#pragma once

#include "store/store.h"

/* Whether the report's last command asked for help, or was not understood. */
gboolean commands_want_help(Store *store, const char *report);
