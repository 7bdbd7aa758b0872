#pragma once

#include "runtime/bot.h"

/* One pass: polls each source to the end, triages what is new and empties the outbox. `event`,
 * unless NULL, is first handed to the first source that takes webhooks. */
gboolean sync_run(Bot *bot, const char *event, GBytes *payload, GError **error);
