/* What every action shares: the pace of writes, and what a refused one means. */
#pragma once

#include "github/api/api.h"

/* What follows /repos/OWNER/REPO in the address of an issue, and then `rest`. */
char *issue_path(const json_t *number, const char *rest);
/* Schedules a write for when `write_interval_ms` allows. Its handler also gets refusals. */
void write_to(Flow *flow, Call call);
/* Returns whether a write to that issue was made, and otherwise sees that the flow fails. */
gboolean check_written(Flow *flow, const Reply *reply, const json_t *number);
void end_as_gone(Flow *flow, json_t *data);
