/* Who asked the bot to file a failure's issue or to close a duplicate, and when. */
#pragma once

#include "store/database.h"

#define REQUEST_FILE "file"   /* its subject is a failure */
#define REQUEST_CLOSE "close" /* its subject is an issue, and its target the original */

/* Replaces any with the same action and subject. */
void tracker_requests_put(Store *store, const char *action, const char *subject, const char *target,
                          const char *by, gint64 time);
/* {"action", "subject", "target", "by", "time"}, or NULL. The caller owns it. */
json_t *tracker_requests_find(Store *store, const char *action, const char *subject);
void tracker_requests_remove(Store *store, const char *action, const char *subject);
