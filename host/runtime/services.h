/* The table of services that plugins get. */
#pragma once

#include <crashmatch/plugin.h>

const CmHost *plugin_services(void);
