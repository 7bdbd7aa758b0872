/* Evaluates the bot on its own database. */
#pragma once

#include <jansson.h>

#include "match/matcher.h"
#include "model/progress.h"
#include "store/database.h"

/* Replays every stored report, so it takes about as long as an import: give it a thread and a
 * connection of its own. Returns what scorecard_result does, or NULL, with `error` set unless
 * `progress` gave up. */
json_t *evaluate_database(Store *store, Weights *weights, Progress progress, GError **error);
