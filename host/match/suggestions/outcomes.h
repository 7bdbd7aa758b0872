/* What people chose for each report. Whoever's change fixed it stands for its assignees. */
#pragma once

#include "match/state.h"

/* Returns the person's number, and notes that they were active at `time`. */
guint32 person_meet(Matcher *matcher, const char *name, guint32 time);

/* Puts a report's outcome on its project's and its people's lists, or takes it off them. */
void outcomes_list(Matcher *matcher, guint32 record, gboolean add);
/* `payload` is that of SLOT_OUTCOME, or NULL if it is withdrawn. */
void outcomes_learn(Matcher *matcher, guint32 record, const Payload *payload, guint32 time);
/* Notes the change that closed an issue, or with 0 that none did. It may not be known yet. */
void outcomes_learn_fix(Matcher *matcher, guint32 issue, guint32 change);
/* Call it when a change has been learned or withdrawn. */
void outcomes_credit_author(Matcher *matcher, guint32 change);
/* An issue that the change fixed, or 0. */
guint32 outcomes_fixed_issue(const Matcher *matcher, guint32 change);
