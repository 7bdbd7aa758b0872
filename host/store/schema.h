#pragma once

#include "store/database.h"

/* These refuse another program's database, and one of a newer format. They change nothing. */
gboolean schema_check_origin(Store *store, GError **error);
gboolean schema_check_version(Store *store, GError **error);
gboolean schema_is_current(Store *store);
/* Applies the migrations that the database lacks, in one transaction. */
gboolean schema_migrate(Store *store, GError **error);
