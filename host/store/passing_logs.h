/* The digest of each job's last passing log. Only the jobs that passed most recently keep one. */
#pragma once

#include "store/database.h"

/* NULL if there is none. The caller frees it. */
char *passing_logs_find(Store *store, const char *source, const char *job);
void passing_logs_put(Store *store, const char *source, const char *job, const char *digest);
