/* People's decisions about reports and failures. Each takes effect at the engine's next step. */
#pragma once

#include "engine/engine.h"
#include "model/decision.h"

/* Stores a decision with a report, in place of any about the same thing. A `target` may be an id
 * or an address. Fails if a report that it names is not stored, or is of the wrong kind. */
gboolean engine_decide(Engine *engine, const char *report, const Decision *decision,
                       GError **error);
/* `key` is from decision_key. */
gboolean engine_undo_decision(Engine *engine, const char *report, const char *key, GError **error);
