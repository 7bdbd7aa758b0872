/* Reads a section's options, and starts and stops it. */
#pragma once

#include <crashmatch/plugin.h>

extern const CmOption github_options[];

void *github_start(const CmHost *host, CmSource *source);
void github_stop(void *self);
