/* The data that steers extraction, from config/ and a project's own files: rules and formats. */
#pragma once

#include <glib.h>

/* Immutable once loaded, and shared between threads. */
typedef struct Rules Rules;

/* `shipped` is the folder that holds rules/, formats/ and hints/. `own` (NULL, or ended by NULL)
 * are the user's files, or folders of them. An error names the file and line. */
Rules *rules_load(const char *shipped, const char *const *own, GError **error);
/* Loading compiles no shipped pattern, so only this names the line of a wrong one. */
gboolean rules_check_shipped(const char *shipped, GError **error);
Rules *rules_ref(Rules *rules);
void rules_unref(Rules *rules);
/* Changes when the rules, the formats or the fingerprint version do. */
const char *rules_digest(const Rules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rules, rules_unref)
