/* Follows issues that were transferred to another repository, or deleted. */
#pragma once

#include "github/base/section.h"

/* An issue of the flow's repository is now `issue`, in the repository `described`. */
void moves_follow(Flow *flow, gint64 number, const json_t *issue, const json_t *described);
/* Schedules requests that find out what became of an issue, and submit that. */
void moves_locate(Flow *flow, gint64 number);
