/* Turns comments into `comment` and `command` events. */
#pragma once

#include "api.h"

char *comment_id(const json_t *comment);
json_t *comment_event(const Job *job, const json_t *comment);

/* Submits a comment on an issue of the job's repository. */
void comment_take(Job *job, gint64 number, json_t *comment);
/* The same for one from the repository's list, which has pull requests' comments too. */
void comment_take_listed(Job *job, json_t *comment);
void comment_delete(Job *job, gint64 number, gint64 id);

/* Schedules requests that append all of an issue's comments to `comments`, a JSON array. If the
 * issue is missing, they append a null. */
void comments_read(Job *job, const char *project, gint64 number, json_t *comments);
