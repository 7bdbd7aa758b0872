#pragma once

#include <crashmatch/plugin.h>
#include <glib.h>

/* Loads NAME.so from `folder` (which may be NULL) or from the program's own plugins. It stays
 * loaded, since libraries such as GObject cannot be unloaded. An error names the file.
 * Returns its descriptor in the layout of this ABI version, which the caller frees. */
CmPlugin *plugin_load(const char *name, const char *folder, GError **error);
