/* Which change caused a report's failure. */
#pragma once

#include "match/matcher.h"

/* Fills in the suspects of a triage that has its failures. */
void suspects_find(const Matcher *matcher, Triage *triage, const Report *report);
