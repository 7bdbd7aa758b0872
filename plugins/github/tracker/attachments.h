/* Downloads the crash files that people attach to issues. */
#pragma once

#include "github/base/section.h"

/* Claims the addresses of attachments. */
void attachments_start(GitHub *github);
/* Schedules a download. */
void attachments_fetch(Flow *flow, const char *url, const char *report);
