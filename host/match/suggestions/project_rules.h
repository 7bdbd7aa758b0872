/* What a project's description says of whom and what to suggest. */
#pragma once

#include "match/state.h"

void project_rules_free(ProjectRules *rules);
/* Parses the tracker's description again. */
void project_rules_refresh(Matcher *matcher, guint32 tracker);
/* NULL if the project has no description. */
const ProjectRules *project_rules_of(const Matcher *matcher, guint32 tracker);

/* Whether a label is in use, or a person may be suggested. `rules` may be NULL. */
gboolean project_rules_allow(const ProjectRules *rules, Task task, const char *name);
/* Reports, comments and changes, each counting less as it ages. */
float person_busyness(const Person *person, guint32 now);
/* Not a bot, and seen in the last half year. */
gboolean person_is_available(const Person *person, guint32 now);
