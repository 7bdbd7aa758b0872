/* Which cluster a signature belongs in. Signatures are in the index's form. */
#pragma once

#include "match/state.h"

/* The cluster that it is most surely the same as, or 0. A build's signature also joins one that
 * is identical, however little that says. */
guint32 cluster_to_join(const Matcher *matcher, const HashedSignature *signature, ReportKind kind);
/* Lets later signatures find an occurrence's cluster, and be judged against it. */
void cluster_absorb(Matcher *matcher, guint32 occurrence);
/* After a split: the occurrence is no longer typical of its home. */
void cluster_disown(Matcher *matcher, guint32 occurrence);
