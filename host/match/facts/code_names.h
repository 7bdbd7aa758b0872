/* What the name of a frame, an exception or a test shows by its spelling. */
#pragma once

#include <glib.h>

/* The last `parts` of a qualified name, which outlast a move to another namespace. It points into
 * `name`, which may be NULL. */
const char *name_ending(const char *name, guint parts);
/* Whether a frame is in a language's standard library, which fails on its callers' behalf. */
gboolean is_library_frame(const char *frame);
