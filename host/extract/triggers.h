/* Finds many literals at once, so that only the lines that may matter are ever cleaned or parsed.
 */
#pragma once

#include <glib.h>

enum { SHORTEST_TRIGGER = 4 };

typedef struct Triggers Triggers;

Triggers *triggers_new(void);
void triggers_free(Triggers *triggers);
/* `literal` outlasts the triggers. `owner` is any number. */
void triggers_add(Triggers *triggers, const char *literal, guint owner);

/* A place inside the first literal in the range, or NULL. */
const char *triggers_find(const Triggers *triggers, const char *start, const char *end);
/* Sets `owners` (of guint) to those of all the literals in a text, in rising order and once each.
 */
void triggers_in(const Triggers *triggers, const char *text, GArray *owners);
