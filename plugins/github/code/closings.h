/* What closed an issue: the change that fixed it, or the issue that it duplicates. The REST API
 * tells neither. */
#pragma once

#include "github/base/section.h"

/* A step. Asks about the closed ones among `issues`, notes the answers in them for issue_event,
 * and submits the changes that fixed them. */
void closings_look_up(Flow *flow, json_t *issues);
/* Without GraphQL: submits `fixed_by` for the known issues that a merged change says it fixes. */
void closings_read_claims(Flow *flow, const json_t *change);
