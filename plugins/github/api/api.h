/* Requests to the REST API, with the credentials of the flow's repository. */
#pragma once

#include "github/api/exchange.h"

enum { FULL_PAGE = 100 };

/* Schedules the call, which it copies. */
void api_call(Flow *flow, const Call *call);
/* The query that asks for pages of `size` items. */
char *api_page_query(const Flow *flow, int size);
/* Schedules requests that append up to `limit` items of a list to `items`. `url` has no page size.
 * The list stands under `key`, unless that is NULL. One that is missing adds a null. */
void api_collect(Flow *flow, const char *url, const char *key, size_t limit, json_t *items);
