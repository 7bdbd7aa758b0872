/* Ownership that a project states: its owner rules and its CODEOWNERS. */
#pragma once

#include "match/state.h"

/* Raises the owners of the triage's signatures, and the authors of its likely suspects, among its
 * components and assignees. */
void owners_apply(const Matcher *matcher, Triage *triage, const Report *report, gint64 now);
