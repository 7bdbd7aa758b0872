/* Tells a triage of its report's failures. */
#pragma once

#include "match/state.h"
#include "model/triage.h"

/* The failure that a signature in the index's form is in, or would join; 0 if it would be new.
 * `record` is its report's, or 0. */
guint32 failure_for(const Matcher *matcher, guint32 record, const HashedSignature *signature,
                    ReportKind kind);
/* Sets the triage's `failures`, from its signatures. A closed issue with the same failure stays a
 * duplicate only if the report lacks its fix. */
void findings_fill(Matcher *matcher, Triage *triage, const Report *report);
