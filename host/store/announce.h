/* Words about what a transaction does. They are said once it has committed, so whoever hears them
 * finds them true in the database. A rollback drops them. */
#pragma once

#include "store/database.h"

/* To the log. */
G_GNUC_PRINTF(2, 3) void announce(Store *store, const char *format, ...);
G_GNUC_PRINTF(2, 3) void announce_warning(Store *store, const char *format, ...);
/* To standard output. */
G_GNUC_PRINTF(2, 3) void announce_output(Store *store, const char *format, ...);
