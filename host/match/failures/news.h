/* Notes what a store has yet to hear of. */
#pragma once

#include "match/state.h"

void log_occurrence(Matcher *matcher, guint32 occurrence);
void log_cluster(Matcher *matcher, guint32 cluster);
/* The cluster, and each of its occurrences. */
void log_members(Matcher *matcher, guint32 cluster);
/* The failures of a report, and of the issues that it is linked with. */
void log_report(Matcher *matcher, guint32 record);
