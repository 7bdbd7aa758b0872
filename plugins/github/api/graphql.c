#include "github/api/graphql.h"

enum { BATCH_SIZE = 50, MAX_FAILURES = 3, REST_SECONDS = 1800 };

typedef struct {
    Flow *flow;
    Query query;
    json_t *outcome; /* `answer` and `date`, once they have come */
} Asking;

static void asking_free(void *pointer)
{
    Asking *asking = pointer;
    json_decref(asking->query.data);
    json_decref(asking->outcome);
    g_free(asking);
}

gboolean graphql_is_usable(const Flow *flow, QueryName name)
{
    const GitHub *github = flow->github;
    return !github->gitea && !github_is_anonymous(github) &&
           seconds_now() >= MAX(github->queries[name].unused_until,
                                flow->repository->access->graphql_quota.blocked_until);
}

int graphql_batch_size(const Flow *flow, QueryName name)
{
    return BATCH_SIZE >> (2 * flow->github->queries[name].failures);
}

json_t *nodes_at(const json_t *object, const char *key)
{
    return json_object_get(json_object_get(object, key), "nodes");
}

/* A refusal, a mistake in the query and a spent quota can all come as 200 with no data. */
static void on_reply(Flow *flow, const Reply *reply, json_t *outcome)
{
    QueryHealth *health = &flow->github->queries[number_at(outcome, "name")];
    json_t *answer = reply_is_success(reply) ? json_object_get(reply->json, "data") : NULL;
    if (reply->status >= HTTP_SERVER_ERROR && ++health->failures < MAX_FAILURES) {
        reply_fail(flow, reply);
        return;
    }
    health->failures = 0;
    set_number(outcome, "date", reply->date);
    if (json_is_object(answer)) {
        json_object_set(outcome, "answer", answer);
        return;
    }
    health->unused_until = seconds_now() + REST_SECONDS;
    g_autofree char *explanation = reply_explanation(reply);
    github_log(flow->github, CM_LOG_INFO, "%s answered %d %s; reading by REST for half an hour",
               reply->url, reply->status, explanation);
}

static void call_handler(void *pointer)
{
    const Asking *asking = pointer;
    asking->query.handler(asking->flow, json_object_get(asking->outcome, "answer"),
                          number_at(asking->outcome, "date"), asking->query.data);
}

void graphql_ask(Flow *flow, const Query *query)
{
    const GitHub *github = flow->github;
    g_autofree char *url = g_str_has_suffix(github->api, "/api/v3")
                               ? g_strconcat(github->web, "/api/graphql", NULL)
                               : g_strconcat(github->api, "/graphql", NULL);
    json_auto_t *body = json_pack("{sssO}", "query", query->text, "variables", query->variables);
    Asking *asking = g_new(Asking, 1);
    *asking = (Asking){flow, *query, json_pack("{si}", "name", (int)query->name)};
    json_incref(query->data);
    api_call(flow, &(Call){.method = "POST",
                           .url = url,
                           .body = body,
                           .graphql = TRUE,
                           .lenient = TRUE,
                           .hears_failures = TRUE,
                           .handler = on_reply,
                           .data = asking->outcome});
    flow_then_with(flow, call_handler, asking, asking_free);
}
