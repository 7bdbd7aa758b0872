/* POST /api/builds: a CI job sends one run, with its logs as the body. docs/other-ci.md. */
#pragma once

#include "runtime/bot.h"

#define MAX_BUILD_BYTES ((gsize)G_MAXUINT32)

/* Before the body is read: refuses the request, or streams its body to an extractor and answers
 * once that ends. A client that is `trusted` with the whole API
 * needs none for a source that has none. */
void builds_api_admit(Bot *bot, Exchange *exchange, gboolean trusted);
