/* Which issues and comments have been submitted. No list in the API shows a deletion, so it is
 * found by comparison with this. It lives in cursors, a sheet for each hundred issue numbers.
 * Outside a poll, nothing here changes it. */
#pragma once

#include "github/base/section.h"

/* Maps issue numbers to their entries. An entry has `comments`, a list of ids; `audit`, the number
 * of the last audit that saw the issue; and if it is closed, `closing`: "read" once GraphQL has
 * been asked what closed it, or else "unread". */
json_t *ledger_sheet(Flow *flow, gint64 index);
/* The first index in use from `index` on, or -1. */
gint64 ledger_next_sheet(Flow *flow, gint64 index);

/* Returns NULL for an issue that is not in the ledger. */
json_t *ledger_find(Flow *flow, gint64 number);
/* Records that the issue exists now, and returns its entry. */
json_t *ledger_mark(Flow *flow, gint64 number);
void ledger_remove(Flow *flow, gint64 number);
void ledger_add_comment(Flow *flow, gint64 number, gint64 id);
