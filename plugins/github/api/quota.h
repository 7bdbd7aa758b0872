/* The hourly quota and the secondary rate limit, for the token of a flow's repository. */
#pragma once

#include "github/api/reply.h"

void quota_record(Flow *flow, Quota *quota, const Reply *reply, const CmHeaders *headers);
/* Fails the flow with CM_WAIT if the server wants no request now. A reply that it has already
 * given is admitted unless it is itself the refusal. */
gboolean quota_admits(Flow *flow, const Quota *quota, const Reply *reply);
/* Would `requests` more still leave a fifth of the quota for live work? */
gboolean quota_can_spare(const Flow *flow, int requests);
/* Is less than a tenth left, which is kept for issues and for posting? */
gboolean quota_is_low(const Flow *flow);
/* Counts a download, whose redirect hides the headers that tell what is left. */
void quota_spend_one(const Flow *flow);
/* How many seconds `requests` must take for what is left to last until the quota resets. */
gint64 quota_pace(const Flow *flow, guint requests);
/* Says until when the quota is spent, and what a token would add if there is none. */
char *quota_describe_pause(const Flow *flow, gint64 until);
