/* A search does not show that an issue was deleted or hidden, so the stored ones are asked after.
 */
#pragma once

#include "jira.h"

/* Puts a newly stored issue on the audit's list. */
void audit_enrol(Flow *flow, const char *id);
/* Schedules a part of the audit, if one is due. */
void audit_then(Flow *flow);
