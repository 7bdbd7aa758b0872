/* Queries to GitHub's GraphQL API. It needs a token, Gitea has none, and an older Enterprise Server
 * lacks some fields, so every caller can do without. */
#pragma once

#include "github/api/api.h"

gboolean graphql_is_usable(const Flow *flow, QueryName name);
/* How many items to ask for: fewer once the server has timed out. */
int graphql_batch_size(const Flow *flow, QueryName name);

typedef struct {
    QueryName name;
    const char *text;
    json_t *variables;
    /* `answer` may have nulls where a part failed. It is NULL if the query cannot be used now. */
    void (*handler)(Flow *flow, const json_t *answer, gint64 date, json_t *data);
    json_t *data;
} Query;

/* Schedules the query, which it copies. */
void graphql_ask(Flow *flow, const Query *query);
/* The list in a connection. */
json_t *nodes_at(const json_t *object, const char *key);
