/* Turns comments into `comment` and `command` events. */
#pragma once

#include "github/api/api.h"

char *comment_id(const json_t *comment);
json_t *comment_event(const Flow *flow, const json_t *comment);

/* Submits a comment on an issue of the flow's repository. */
void comment_take(Flow *flow, gint64 number, json_t *comment);
/* The same for one from the repository's list, which has pull requests' comments too. */
void comment_take_listed(Flow *flow, json_t *comment);
void comment_delete(Flow *flow, gint64 number, gint64 id);

/* Schedules requests that append all of an issue's comments to `comments`, a JSON array. If the
 * issue is missing, they append a null. */
void comments_read(Flow *flow, const char *project, gint64 number, json_t *comments);
/* Enters a listed issue in the ledger, and reads its comments again if it has lost any. */
void comments_check_count(Flow *flow, const json_t *issue);
