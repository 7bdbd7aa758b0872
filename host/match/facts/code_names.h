/* What the name of a frame, an exception or a test shows by its spelling. */
#pragma once

#include <glib.h>

/* The last `parts` of a qualified name, which outlast a move to another namespace. It points into
 * `name`, which may be NULL. */
const char *name_ending(const char *name, guint parts);
/* Whether a frame is in a standard library, a class loader or a test harness, and so says little
 * of which failure it is. */
gboolean is_library_frame(const char *frame);
