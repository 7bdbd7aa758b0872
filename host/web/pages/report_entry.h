/* A report as the inbox lists it, and as its own page begins. */
#pragma once

#include "web/pages/visit.h"

/* A stored report's heading, verdict, comment and what people decided, or NULL. `triage` is set if
 * it is not NULL. */
json_t *report_entry(const Visit *visit, const char *id, json_t **triage);
/* Adds the match, component and assignee that the bot is sure enough of. Each of the triage's
 * matches gains its `subject`, and whether people have `confirmed` it. */
void report_entry_add_guesses(json_t *json, const Report *report, const json_t *triage);
