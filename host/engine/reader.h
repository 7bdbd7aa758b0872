/* A second engine that only reads, for another thread. */
#pragma once

#include "engine/engine.h"

/* From any thread: an engine with the same settings and a connection of its own. The caller frees
 * it. */
Engine *engine_open_reader(Engine *engine, GError **error);
