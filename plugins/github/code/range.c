#include "github/code/range.h"

#include "github/api/api.h"
#include "github/api/quota.h"
#include "github/code/change.h"
#include "github/tracker/issues.h"
#include "github/tracker/roles.h"

enum { MAX_COMMITS = 250, MAX_DETAILED_COMMITS = 50, MAX_REMEMBERED = 500, REMEMBERED_LENGTH = 12 };
enum { MAX_STATED_RANGES = 3, MAX_OTHER_REPOSITORIES = 3 };

/* The commits that were submitted last, so that a branch that stays red is not read each time. */
static json_t *remembered(Flow *flow)
{
    return list_at(repository_cursor(flow, "commits"), "hashes");
}

static gboolean is_remembered(Flow *flow, const char *hash)
{
    g_autofree char *start = g_strndup(hash, REMEMBERED_LENGTH);
    return list_has_text(remembered(flow), start);
}

static void remember(Flow *flow, const char *hash)
{
    g_autofree char *start = g_strndup(hash, REMEMBERED_LENGTH);
    list_add_text(remembered(flow), start);
    if (json_array_size(remembered(flow)) > MAX_REMEMBERED)
        json_array_remove(remembered(flow), 0);
}

static void emit_commit(Flow *flow, json_t *commit)
{
    const json_t *pull = json_object_get(commit, "pull");
    const json_t *files = json_object_get(commit, "files");
    if (!is_commit_hash(text_at(commit, "sha")))
        return;
    json_t *change = pull ? change_from_pull(flow, pull) : change_from_commit(flow, commit);
    if (pull)
        set_text(change, "parent", commit_parent(commit));
    change_set_files(change, files);
    flow_emit(flow, "report", change);
    if (json_array_size(files))
        remember(flow, text_at(commit, "sha"));
}

static void on_commit(Flow *flow G_GNUC_UNUSED, const Reply *reply, json_t *commit)
{
    if (reply_is_success(reply))
        json_object_update(commit, reply->json);
}

/* GitHub lists the pull requests, and Gitea gives the one. */
static void on_pulls(Flow *flow, const Reply *reply, json_t *commit)
{
    json_auto_t *pulls =
        flow->github->gitea ? json_pack("[O?]", reply->json) : json_incref(reply->json);
    size_t i;
    json_t *pull;
    json_array_foreach (pulls, i, pull)
        if (time_at(pull, "merged_at") &&
            g_str_equal(text_at(pull, "merge_commit_sha"), text_at(commit, "sha")))
            json_object_set(commit, "pull", pull);
}

static void ask(Flow *flow, Call call)
{
    call.lenient = TRUE;
    call.hears_failures = TRUE;
    api_call(flow, &call);
}

static void read_details(Flow *flow, json_t *commit)
{
    gboolean gitea = flow->github->gitea;
    const char *hash = text_at(commit, "sha");
    g_autofree char *url = g_strconcat(gitea ? "/git/commits/" : "/commits/", hash, NULL);
    g_autofree char *pulls = g_strconcat("/commits/", hash, gitea ? "/pull" : "/pulls", NULL);
    if (quota_is_low(flow))
        return;
    ask(flow, (Call){.url = url, .handler = on_commit, .data = commit});
    ask(flow, (Call){.url = pulls, .list = !gitea, .handler = on_pulls, .data = commit});
}

/* Newest first. A merge stands for all that it brought in. */
static GPtrArray *first_parent_line(const json_t *commits, const char *tip)
{
    g_autoptr(GHashTable) by_hash = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *next = NULL;
    size_t i;
    json_t *commit;
    json_array_foreach (commits, i, commit) {
        if (!is_commit_hash(text_at(commit, "sha")))
            continue;
        g_hash_table_insert(by_hash, (char *)text_at(commit, "sha"), commit);
        if (g_str_has_prefix(text_at(commit, "sha"), tip))
            next = commit;
    }
    GPtrArray *line = g_ptr_array_new();
    for (; next && line->len < MAX_COMMITS;
         next = g_hash_table_lookup(by_hash, commit_parent(next)))
        g_ptr_array_add(line, next);
    return line;
}

static void on_comparison(Flow *flow, const Reply *reply, json_t *bad)
{
    if (!reply_is_success(reply) || number_at(reply->json, "total_commits") > MAX_COMMITS)
        return;
    g_autoptr(GPtrArray) line =
        first_parent_line(json_object_get(reply->json, "commits"), json_string_value(bad));
    for (guint i = line->len; i-- > 0;) {
        json_t *commit = line->pdata[i];
        if (is_remembered(flow, text_at(commit, "sha")))
            continue;
        if (i < MAX_DETAILED_COMMITS)
            flow_then(flow, read_details, commit);
        flow_then(flow, emit_commit, commit);
    }
}

void range_read(Flow *flow, const char *good, const char *bad)
{
    if (!is_commit_hash(good) || !is_commit_hash(bad) || quota_is_low(flow))
        return;
    g_autofree char *url = g_strconcat("/compare/", good, "...", bad, NULL);
    json_auto_t *tip = json_string(bad);
    ask(flow, (Call){.url = url, .handler = on_comparison, .data = tip});
}

static void on_lone_commit(Flow *flow, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    if (reply_is_success(reply))
        emit_commit(flow, reply->json);
}

void range_read_commit(Flow *flow, const char *hash)
{
    if (!is_commit_hash(hash) || is_remembered(flow, hash) || quota_is_low(flow))
        return;
    g_autofree char *url = g_strconcat("/commits/", hash, NULL);
    ask(flow, (Call){.url = url, .handler = on_lone_commit});
}

static void select_repository(Flow *flow, json_t *index)
{
    flow->repository = flow->github->repositories->pdata[json_integer_value(index)];
}

/* A repository that has never been read has no known privacy yet. */
static void read_stated(Flow *flow, json_t *range)
{
    if (json_object_size(repository_cursor(flow, "repository")) &&
        quota_can_spare(flow, 2 * MAX_DETAILED_COMMITS))
        range_read(flow, text_at(range, "good"), text_at(range, "bad"));
}

static void read_where_it_may_be(Flow *flow, json_t *range)
{
    const GPtrArray *repositories = flow->github->repositories;
    const char *named = text_at(range, "project");
    json_auto_t *home = NULL;
    for (guint i = 0; i < repositories->len; i++) {
        const Repository *repository = repositories->pdata[i];
        json_auto_t *index = json_integer(i);
        if (repository == flow->repository)
            home = json_incref(index);
        if (*named ? g_ascii_strcasecmp(named, repository->configured) != 0
                   : repository != flow->repository && i >= MAX_OTHER_REPOSITORIES)
            continue;
        flow_then(flow, select_repository, index);
        flow_then(flow, read_stated, range);
    }
    flow_then(flow, select_repository, home);
}

void range_read_stated(Flow *flow, json_t *issue)
{
    const char *body = text_at(issue, "body");
    if (!strstr(body, "..") || is_pull_request(issue) || is_marked(issue) ||
        github_is_anonymous(flow->github) || !site_number(&flow->github->site, "change_days") ||
        time_at(issue, "created_at") < seconds_now() - SECONDS_PER_DAY)
        return;
    /* What `git fetch` prints, "GOOD..BAD main -> origin/main", is not about the failure. */
    g_autoptr(GRegex) pattern =
        g_regex_new("(?<!\\w)(?:([\\w.-]{1,100}/[\\w.-]{1,100})/compare/)?"
                    "([0-9a-f]{7,64})\\.{2,3}([0-9a-f]{7,64})\\b(?!.{0,200} -> )",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern, body, 0, &match);
    for (int ranges = 0; ranges < MAX_STATED_RANGES && g_match_info_matches(match); ranges++) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        json_auto_t *range =
            json_pack("{ssssss}", "project", parts[1], "good", parts[2], "bad", parts[3]);
        flow_then(flow, read_where_it_may_be, range);
        g_match_info_next(match, NULL);
    }
}
