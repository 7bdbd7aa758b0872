/* The source of the runs that CI jobs send to POST /api/builds. Its sections are named `submit`. */
#pragma once

#include <crashmatch/plugin.h>

/* The source that takes them where no section does. */
#define DEFAULT_SUBMIT_SOURCE "submitted"

extern const CmPlugin submit_plugin;

static inline bool is_submit_plugin(const CmPlugin *plugin)
{
    return plugin->start == submit_plugin.start;
}
