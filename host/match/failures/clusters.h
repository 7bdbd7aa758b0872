/* A cluster's members and its id. */
#pragma once

#include "match/state.h"

/* A new, empty cluster, named for the occurrence that will be its first. */
guint32 cluster_found(Matcher *matcher, guint32 occurrence);
/* Moves an occurrence to a cluster, or out of all if that is 0. */
void cluster_move(Matcher *matcher, guint32 occurrence, guint32 cluster);
/* Notes that an occurrence has got an `issue`. */
void cluster_list_issue(Matcher *matcher, guint32 occurrence);
