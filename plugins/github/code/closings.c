#include "github/code/closings.h"

#include "github/api/graphql.h"
#include "github/code/change.h"
#include "github/code/range.h"
#include "github/tracker/issues.h"
#include "github/tracker/ledger.h"
#include "github/tracker/repository.h"

enum { MAX_CLAIMS = 20 };

static const char closings_query[] =
    "query($ids: [ID!]!) { nodes(ids: $ids) { ... on Issue {"
    " duplicateOf { number repository { nameWithOwner isPrivate } }"
    " closedByPullRequestsReferences(first: 2, includeClosedPrs: true) { nodes { ...change } }"
    " timelineItems(last: 1, itemTypes: [CLOSED_EVENT]) { nodes { ... on ClosedEvent { closer {"
    "  ...change"
    "  ... on Commit { oid repository { nameWithOwner isPrivate }"
    "   associatedPullRequests(first: 1) { nodes { ...change } } } } } } } } } } " CHANGE_FRAGMENT;

static const char *project_of(const json_t *node)
{
    return text_at(json_object_get(node, "repository"), "nameWithOwner");
}

static gboolean is_at_home(Flow *flow, const json_t *node)
{
    return g_str_equal(project_of(node), repository_name(flow));
}

/* The token may see another repository that this one's readers cannot. */
static gboolean may_be_named(Flow *flow, const json_t *node)
{
    return is_at_home(flow, node) ||
           json_is_false(json_object_get(json_object_get(node, "repository"), "isPrivate"));
}

static void name_report(json_t *closing, const char *key, const json_t *node)
{
    g_autofree char *id =
        g_strdup_printf("%s#%" G_GINT64_FORMAT, project_of(node), number_at(node, "number"));
    set_text(closing, key, id);
}

static const json_t *first_merged(const json_t *pulls)
{
    size_t i;
    json_t *pull;
    json_array_foreach (pulls, i, pull)
        if (time_at(pull, "mergedAt"))
            return pull;
    return NULL;
}

/* Someone who closes an issue by hand is no closer, but may have linked the pull request. */
static const json_t *find_fix(const json_t *node)
{
    const json_t *closer =
        json_object_get(json_array_get(nodes_at(node, "timelineItems"), 0), "closer");
    const json_t *pull = first_merged(nodes_at(closer, "associatedPullRequests"));
    if (pull)
        return pull;
    if (time_at(closer, "mergedAt") || find_text(closer, "oid"))
        return closer;
    return first_merged(nodes_at(node, "closedByPullRequestsReferences"));
}

static void note_fix(Flow *flow, json_t *issue, const json_t *fix)
{
    gint64 days = site_number(&flow->github->site, "change_days");
    gboolean wanted = days && is_at_home(flow, fix);
    const char *hash = find_text(fix, "oid");
    if (hash) {
        g_autofree char *id = commit_change_id(project_of(fix), hash);
        set_text(object_at(issue, CLOSING_KEY), "fixed_by", id);
        if (wanted && time_at(issue, "closed_at") >= seconds_now() - days * SECONDS_PER_DAY)
            range_read_commit(flow, hash);
        return;
    }
    name_report(object_at(issue, CLOSING_KEY), "fixed_by", fix);
    if (wanted)
        flow_emit(flow, "report", change_from_node(flow, fix));
}

static void on_answer(Flow *flow, const json_t *answer, gint64 date G_GNUC_UNUSED, json_t *issues)
{
    size_t i;
    json_t *issue;
    json_array_foreach (issues, i, issue) {
        const json_t *node = json_array_get(json_object_get(answer, "nodes"), i);
        const json_t *original = json_object_get(node, "duplicateOf");
        const json_t *fix = find_fix(node);
        if (answer)
            object_at(issue, CLOSING_KEY);
        if (may_be_named(flow, original))
            name_report(object_at(issue, CLOSING_KEY), "duplicate_of", original);
        else if (may_be_named(flow, fix) &&
                 g_str_equal(text_at(issue, "state_reason"), "completed"))
            note_fix(flow, issue, fix);
    }
}

static void ask_about(Flow *flow, json_t *issues)
{
    json_auto_t *variables = json_object();
    size_t i;
    json_t *issue;
    json_array_foreach (issues, i, issue)
        json_array_append(list_at(variables, "ids"), json_object_get(issue, "node_id"));
    if (graphql_is_usable(flow, QUERY_CLOSINGS))
        graphql_ask(flow, &(Query){QUERY_CLOSINGS, closings_query, variables, on_answer, issues});
}

static gboolean may_have_a_closer(const json_t *issue)
{
    return !is_pull_request(issue) && find_text(issue, "node_id") &&
           g_str_equal(text_at(issue, "state"), "closed") &&
           !g_str_equal(text_at(issue, "state_reason"), "not_planned");
}

void closings_look_up(Flow *flow, json_t *issues)
{
    json_auto_t *batch = NULL;
    size_t i;
    json_t *issue;
    json_array_foreach (issues, i, issue) {
        if (!may_have_a_closer(issue))
            continue;
        if (!batch || (int)json_array_size(batch) == graphql_batch_size(flow, QUERY_CLOSINGS)) {
            json_decref(batch);
            batch = json_array();
            flow_then(flow, ask_about, batch);
        }
        json_array_append(batch, issue);
    }
}

void closings_read_claims(Flow *flow, const json_t *change)
{
    g_autoptr(GRegex) claim =
        g_regex_new("\\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#([0-9]{1,9})\\b",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(claim, text_at(change, "body"), 0, &match);
    for (int claims = 0; claims < MAX_CLAIMS && g_match_info_matches(match); claims++) {
        g_autofree char *digits = g_match_info_fetch(match, 1);
        gint64 number = g_ascii_strtoll(digits, NULL, 10);
        g_autofree char *id = repository_report_id(flow, number);
        if (g_str_equal(text_at(ledger_find(flow, number), "closing"), "unread"))
            flow_emit(flow, "report",
                      json_pack("{ssssss}", "id", id, "project", repository_name(flow), "fixed_by",
                                text_at(change, "id")));
        g_match_info_next(match, NULL);
    }
}
