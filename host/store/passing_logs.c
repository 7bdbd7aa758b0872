#include "store/passing_logs.h"

enum { MAX_JOBS = 2000 };

char *passing_logs_find(Store *store, const char *source, const char *job)
{
    return store_text(store, "SELECT digest FROM passing_logs WHERE source = ? AND job = ?", "ss",
                      source, job);
}

void passing_logs_put(Store *store, const char *source, const char *job, const char *digest)
{
    store_run(store, "REPLACE INTO passing_logs (source, job, digest) VALUES (?, ?, ?)", "sss",
              source, job, digest);
    store_run(store,
              "DELETE FROM passing_logs WHERE key <="
              " (SELECT key FROM passing_logs ORDER BY key DESC LIMIT 1 OFFSET ?)",
              "n", MAX_JOBS);
}
