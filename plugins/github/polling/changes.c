#include "github/polling/changes.h"

#include "github/api/graphql.h"
#include "github/code/change.h"
#include "github/code/closings.h"

static const char merged_pulls_query[] =
    "query($owner: String!, $name: String!, $first: Int!, $after: String) {"
    " repository(owner: $owner, name: $name) {"
    "  pullRequests(states: [MERGED], orderBy: {field: UPDATED_AT, direction: DESC},"
    "   first: $first, after: $after) {"
    "   pageInfo { hasNextPage endCursor } nodes { ...change } } } } " CHANGE_FRAGMENT;

/* `read_to` is when the last whole walk began, and `noticed` says that more was merged. A walk goes
 * on at `next` by REST, or `after` by GraphQL. `done` has the pull requests of a REST page that
 * need not be read again after a failure. */
static json_t *state(Flow *flow)
{
    return repository_cursor(flow, "changes");
}

static gboolean is_walking(Flow *flow)
{
    return find_text(state(flow), "next") || find_text(state(flow), "after");
}

static gint64 cutoff(Flow *flow)
{
    gint64 period = site_number(&flow->github->site, "change_days") * SECONDS_PER_DAY;
    return MAX(MAX(number_at(state(flow), "read_to") - OVERLAP_SECONDS, seconds_now() - period), 1);
}

void changes_notice(Flow *flow, const json_t *issue)
{
    if (time_at(json_object_get(issue, "pull_request"), "merged_at") >= cutoff(flow))
        set_flag(state(flow), "noticed", TRUE);
}

gboolean changes_are_due(Flow *flow)
{
    return site_number(&flow->github->site, "change_days") > 0 &&
           (!number_at(state(flow), "read_to") || is_walking(flow) ||
            flag_at(state(flow), "noticed"));
}

gint64 changes_count(Flow *flow)
{
    return number_at(state(flow), "count");
}

static void emit_change(Flow *flow, json_t *change)
{
    flow_emit(flow, "report", change);
    set_number(state(flow), "count", changes_count(flow) + 1);
}

static void advance(Flow *flow, json_t *page)
{
    json_t *changes = state(flow);
    if (!is_walking(flow)) {
        set_number(changes, "started", number_at(page, "date"));
        json_object_del(changes, "noticed");
    }
    json_object_del(changes, "done");
    set_text(changes, "next", find_text(page, "next"));
    set_text(changes, "after", find_text(page, "after"));
    if (!is_walking(flow))
        set_number(changes, "read_to", number_at(changes, "started"));
}

static void end_page(Flow *flow, gint64 date, const char *key, const char *place)
{
    json_auto_t *page = json_object();
    set_text(page, key, place);
    set_number(page, "date", date);
    flow_then(flow, advance, page);
}

static char *done_key(const json_t *pull)
{
    return g_strdup_printf("%" G_GINT64_FORMAT, number_at(pull, "number"));
}

/* GitHub refuses or fails to list the files of some very large changes. They go without. */
static void on_files(Flow *flow, const Reply *reply, json_t *pull)
{
    json_t *change = change_from_pull(flow, pull);
    change_set_files(change, reply->json);
    emit_change(flow, change);
    closings_read_claims(flow, change);
    g_autofree char *key = done_key(pull);
    set_flag(object_at(state(flow), "done"), key, TRUE);
}

static void read_files(Flow *flow, json_t *pull)
{
    g_autofree char *key = done_key(pull);
    if (flag_at(json_object_get(state(flow), "done"), key))
        return;
    g_autofree char *query = api_page_query(flow, FULL_PAGE);
    g_autofree char *url = g_strdup_printf("/pulls/%s/files?%s", key, query);
    api_call(flow, &(Call){.url = url,
                           .list = TRUE,
                           .lenient = TRUE,
                           .hears_failures = TRUE,
                           .handler = on_files,
                           .data = pull});
}

static void on_pulls(Flow *flow, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    if (!reply_is_success(reply))
        github_log(flow->github, CM_LOG_WARNING,
                   "%s answered %d, so merged changes are left out: may the token read pull "
                   "requests?",
                   reply->url, reply->status);
    gboolean more = TRUE;
    size_t i;
    json_t *pull;
    json_array_foreach (reply->json, i, pull) {
        more = time_at(pull, "updated_at") >= cutoff(flow);
        if (time_at(pull, "merged_at") >= cutoff(flow))
            read_files(flow, pull);
    }
    end_page(flow, reply->date, "next", more ? reply->next : NULL);
}

static void read_by_rest(Flow *flow)
{
    g_autofree char *query = api_page_query(flow, CHANGES_PER_SLICE);
    g_autofree char *start =
        g_strdup_printf("/pulls?state=closed&sort=%s&direction=desc&%s",
                        flow->github->gitea ? "recentupdate" : "updated", query);
    const char *next = find_text(state(flow), "next");
    api_call(
        flow,
        &(Call){.url = next ? next : start, .list = TRUE, .lenient = TRUE, .handler = on_pulls});
}

static void on_nodes(Flow *flow, const json_t *answer, gint64 date, json_t *data G_GNUC_UNUSED)
{
    const json_t *pulls = json_object_get(json_object_get(answer, "repository"), "pullRequests");
    const json_t *place = json_object_get(pulls, "pageInfo");
    if (!place) {
        read_by_rest(flow);
        return;
    }
    gboolean more = flag_at(place, "hasNextPage");
    size_t i;
    json_t *pull;
    json_array_foreach (json_object_get(pulls, "nodes"), i, pull) {
        more = more && (json_is_null(pull) || time_at(pull, "updatedAt") >= cutoff(flow));
        if (time_at(pull, "mergedAt") >= cutoff(flow))
            emit_change(flow, change_from_node(flow, pull));
    }
    end_page(flow, date, "after", more ? find_text(place, "endCursor") : NULL);
}

void changes_slice(Flow *flow)
{
    if (find_text(state(flow), "next") || !graphql_is_usable(flow, QUERY_MERGED_PULLS)) {
        read_by_rest(flow);
        return;
    }
    g_auto(GStrv) name = g_strsplit(repository_name(flow), "/", 2);
    json_auto_t *variables = json_pack("{sssssiss?}", "owner", name[0], "name", name[1], "first",
                                       graphql_batch_size(flow, QUERY_MERGED_PULLS), "after",
                                       find_text(state(flow), "after"));
    graphql_ask(flow, &(Query){QUERY_MERGED_PULLS, merged_pulls_query, variables, on_nodes, NULL});
}
