/* Which of a series of builds have been seen, and which are still to be read. It is a cursor:
 *
 *   last, started   the number of the newest build seen, and the latest start of any
 *   owed            builds seen and not yet dealt with, oldest first: {number, tries}
 *
 * Since a build stays owed until it is read, the order in which builds finish does not matter. A
 * plugin may keep members of its own in the ledger and in an owed build. */
#pragma once

#include "common/payload.h"

/* A series that is deleted and made again starts its numbers afresh, so times count too. */
gboolean build_ledger_has_seen(const json_t *ledger, gint64 number, gint64 started);
/* Notes the build as seen and owed, and returns its entry, which it may have had already. */
json_t *build_ledger_owe(json_t *ledger, gint64 number, gint64 started);
/* The first owed build with a number above `number`, or NULL. */
json_t *build_ledger_owed_after(const json_t *ledger, gint64 number);
/* The build has been read, or never can be. */
void build_ledger_remove(json_t *ledger, gint64 number);
/* Forgets the builds from `number` on, for a series that has started afresh. */
void build_ledger_rewind(json_t *ledger, gint64 number);

/* Notes that an owed build could not be read whole. */
void owed_build_note_failure(json_t *owed);
/* Whether that has happened so often that the parts which can be read should do. */
gboolean owed_build_is_overdue(const json_t *owed);
