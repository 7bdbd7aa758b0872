/* The functions that a patch changes, in any common language. The host and plugins both link it. */
#pragma once

#include <glib.h>

enum { PATCH_MAX_FUNCTIONS = 500 };

/* Adds to `names`, a list that owns its strings, those that it lacks of the functions that a
 * unified diff defines, removes or edits. The names are unqualified ASCII. Where a hunk shows no
 * function, its header may give a class. `patch` may be NULL, or hunks with no file header. */
void patch_add_functions(GPtrArray *names, const char *patch);
