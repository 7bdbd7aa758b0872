/* What a person does from a page or through the API. docs/dashboard.md lists the fields. */
#pragma once

#include "engine/engine.h"

/* On the engine's thread: carries out the posted form. Returns {"action", "report", "key"}, in
 * which what does not apply is null; or NULL. */
json_t *action_perform(Engine *engine, const GString *form, const char *by, GError **error);
