#include "store/tracker_requests.h"

void tracker_requests_put(Store *store, const char *action, const char *subject, const char *target,
                          const char *by, gint64 time)
{
    store_run(store, "REPLACE INTO tracker_requests VALUES (?, ?, ?, ?, ?)", "ssssi", action,
              subject, target, by, time);
}

json_t *tracker_requests_find(Store *store, const char *action, const char *subject)
{
    return store_row(store,
                     "SELECT action, subject, target, person AS [by], time AS [time time]"
                     " FROM tracker_requests WHERE action = ? AND subject = ?",
                     "ss", action, subject);
}

void tracker_requests_remove(Store *store, const char *action, const char *subject)
{
    store_run(store, "DELETE FROM tracker_requests WHERE action = ? AND subject = ?", "ss", action,
              subject);
}
