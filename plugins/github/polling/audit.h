/* Finds by polling what only webhooks announce: deleted comments, and deleted or transferred
 * issues. An audit lists every issue, then asks after those in the ledger that it did not see. */
#pragma once

#include "github/base/section.h"

enum { AUDIT_SLICE_REQUESTS = 20 };

void audit_start_if_due(Flow *flow);
gboolean audit_is_running(Flow *flow);
void audit_slice(Flow *flow);
