/* POST /act, which sends a browser back to its page, and POST /api/act. */
#pragma once

#include "runtime/bot.h"

enum { MAX_ACTION_BYTES = 64 << 10 };

void actions_api_serve(Bot *bot, Exchange *exchange);
