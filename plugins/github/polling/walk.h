/* Reads a repository's issues or comments newest first, a page at a time. `walk` is part of a
 * cursor. With a `since` in it, a walk reads what has changed and then moves `since` on. */
#pragma once

#include "github/base/section.h"

#define ISSUES_PATH "/issues?state=all&"
#define COMMENTS_PATH "/issues/comments?"

typedef struct {
    const char *path;
    Step take;    /* called with each item */
    Step prepare; /* unless NULL, called first with the list of a page's items */
} Listing;

/* Schedules the next page, or the first of a new walk. `listing` must be static. */
void walk_page(Flow *flow, const Listing *listing, json_t *walk);
gboolean walk_has_more(const json_t *walk);
