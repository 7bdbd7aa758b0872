/* What a person asks the bot to write, from the dashboard. Each is a transaction of its own, and
 * queues the action. An error says why that cannot be done, in words for that person. */
#pragma once

#include "engine/engine.h"

/* Files the issue of a failure that has none. No cap or option stands in its way but `post`. */
gboolean engine_request_issue(Engine *engine, const char *failure, const char *by, GError **error);
/* Fails once the issue is filed. */
gboolean engine_withdraw_issue(Engine *engine, const char *failure, GError **error);

gboolean engine_request_closing_as_duplicate(Engine *engine, const char *issue,
                                             const char *original, const char *by, GError **error);
/* Reopens the issue, since the closing may be on its way. */
gboolean engine_withdraw_closing(Engine *engine, const char *issue, const char *original,
                                 GError **error);
