/* How a failure stands now. */
#pragma once

#include "match/state.h"
#include "model/triage.h"

const char *failure_id(const Matcher *matcher, guint32 failure);
/* `asker` is the record of the report that is being triaged, or 0. */
Failure *failure_standing(const Matcher *matcher, guint32 failure, guint32 asker);
