/* Chooses each poll's slice: what is new in a repository, or else a page of some history. A
 * repository that fails sits out the rest of the round, and the others carry on. */
#include "github/api/quota.h"
#include "github/code/closings.h"
#include "github/code/range.h"
#include "github/entries.h"
#include "github/polling/audit.h"
#include "github/polling/backfill.h"
#include "github/polling/changes.h"
#include "github/polling/runs.h"
#include "github/polling/walk.h"
#include "github/tracker/comments.h"
#include "github/tracker/details.h"
#include "github/tracker/issues.h"
#include "github/tracker/repository.h"

enum { REQUESTS_PER_POLL = 3, ANONYMOUS_QUOTA = 60 };

static void take_issue(Flow *flow, json_t *issue)
{
    changes_notice(flow, issue);
    range_read_stated(flow, issue);
    issue_take(flow, issue);
}

/* A walk that was resumed knows nothing of what came after it began, so another follows it. */
static void end_live_slice(Flow *flow, json_t *comments)
{
    flow->repository->poll_due = walk_has_more(comments) || !flow->repository->walked_afresh;
    if (backfill_stage(flow) == STAGE_DONE)
        audit_start_if_due(flow);
}

/* Comments wait for the issues, so that a command never comes before its report. */
static void read_new_comments(Flow *flow, json_t *live)
{
    static const Listing listing = {COMMENTS_PATH, comment_take_listed, NULL};
    if (walk_has_more(object_at(live, "issues")))
        return;
    walk_page(flow, &listing, object_at(live, "comments"));
    flow_then(flow, end_live_slice, object_at(live, "comments"));
}

static void read_what_is_new(Flow *flow, json_t *data G_GNUC_UNUSED)
{
    static const Listing listing = {ISSUES_PATH, take_issue, closings_look_up};
    json_t *live = repository_cursor(flow, "live");
    if (!json_object_size(live)) {
        gint64 since =
            number_at(repository_cursor(flow, "repository"), "first_read") - OVERLAP_SECONDS;
        set_number(object_at(live, "issues"), "since", since);
        set_number(object_at(live, "comments"), "since", since);
        flow->repository->poll_due = FALSE;
        return;
    }
    if (!walk_has_more(object_at(live, "comments"))) {
        flow->repository->walked_afresh |= !walk_has_more(object_at(live, "issues"));
        walk_page(flow, &listing, object_at(live, "issues"));
    }
    flow_then(flow, read_new_comments, live);
}

static void live_slice(Flow *flow)
{
    if (!flow->repository->poll_due) {
        runs_live_slice(flow);
        return;
    }
    flow->reading_news = TRUE;
    repository_refresh(flow);
    flow_then(flow, read_what_is_new, NULL);
    if (!github_is_anonymous(flow->github) || backfill_stage(flow) > STAGE_COMMENTS)
        flow_then(flow, details_refresh, NULL);
}

static gboolean select_live(Flow *flow)
{
    for (guint i = 0; i < flow->github->repositories->len; i++) {
        flow->repository = flow->github->repositories->pdata[i];
        const Repository *repository = flow->repository;
        if ((repository->poll_due || repository->runs_due) && !repository->failed)
            return TRUE;
    }
    return FALSE;
}

/* What the repository's next slice of history may cost, or 0 if it needs none. */
static int history_cost(Flow *flow)
{
    if (flow->repository->failed || !json_object_size(repository_cursor(flow, "live")))
        return 0;
    if (backfill_stage(flow) < STAGE_CHANGES)
        return 1;
    if (backfill_stage(flow) == STAGE_CHANGES || changes_are_due(flow))
        return CHANGES_PER_SLICE + 1;
    if (runs_history_is_due(flow))
        return RUNS_PER_SLICE;
    return audit_is_running(flow) ? AUDIT_SLICE_REQUESTS : 0;
}

/* Every repository's issues come before anyone's comments, and repositories take turns. */
static gboolean select_history(Flow *flow)
{
    Repository *best = NULL;
    gint64 best_rank = G_MAXINT64;
    for (guint i = 0; i < flow->github->repositories->len; i++) {
        flow->repository = flow->github->repositories->pdata[i];
        int cost = history_cost(flow);
        gint64 rank = (gint64)backfill_stage(flow) * G_MAXINT + backfill_slices(flow);
        if (cost && !quota_can_spare(flow, cost)) {
            if (backfill_stage(flow) != STAGE_DONE)
                backfill_tell_pause(flow);
        } else if (cost && rank < best_rank) {
            best = flow->repository;
            best_rank = rank;
        }
    }
    if (best)
        flow->repository = best;
    return best != NULL;
}

static void history_slice(Flow *flow)
{
    flow->github->round.has_advanced = TRUE;
    if (backfill_stage(flow) != STAGE_DONE)
        backfill_slice(flow);
    else if (changes_are_due(flow))
        changes_slice(flow);
    else if (runs_history_is_due(flow))
        runs_history_slice(flow);
    else
        audit_slice(flow);
}

static void next_slice(Flow *flow, json_t *data G_GNUC_UNUSED)
{
    flow->backfilling = FALSE;
    flow->reading_news = FALSE;
    json_object_clear(flow->writers);
    if (select_live(flow))
        live_slice(flow);
    else if (select_history(flow))
        history_slice(flow);
}

/* A refusal that the host has heard once must not keep the other repositories backed off. */
static void set_aside(Flow *flow)
{
    GitHub *github = flow->github;
    Repository *repository = flow->repository;
    repository->failed = TRUE;
    repository->poll_due |= flow->reading_news;
    gboolean all_failed = TRUE;
    for (guint i = 0; i < github->repositories->len; i++)
        all_failed &= ((Repository *)github->repositories->pdata[i])->failed;
    if (github->repositories->len > 1)
        github->site.host->problem(github->site.source, repository->configured, flow->core.text);
    if (flow->core.outcome != CM_REFUSED || !repository->refusal_told || all_failed) {
        if (github->round.failure && !repository->refusal_told)
            github_log(github, CM_LOG_WARNING, "%s", github->round.failure);
        g_free(github->round.failure);
        github->round.failure = g_strdup(flow->core.text);
        github->round.outcome = flow->core.outcome;
    }
    repository->refusal_told = flow->core.outcome == CM_REFUSED;
    flow_set_result(flow, CM_DONE, NULL);
}

static void close_round(Flow *flow)
{
    GitHub *github = flow->github;
    Round *round = &github->round;
    for (guint i = 0; i < github->repositories->len; i++) {
        Repository *repository = github->repositories->pdata[i];
        if (repository->failed)
            continue;
        repository->refusal_told = FALSE;
        github->site.host->problem(github->site.source, repository->configured, NULL);
    }
    round->open = FALSE;
    round->to_be_retried = round->failure && round->outcome == CM_RETRY;
    if (round->failure)
        flow_set_result(flow, round->outcome, round->failure);
    g_clear_pointer(&round->failure, g_free);
}

static void conclude(Flow *flow)
{
    if (flow->core.outcome == CM_WAIT) {
        flow->github->round.open = FALSE;
        flow->github->round.to_be_retried = FALSE;
        return;
    }
    gboolean failed = flow_has_failed(flow);
    if (failed)
        set_aside(flow);
    if (!select_live(flow) && !select_history(flow))
        close_round(flow);
    else if (failed)
        flow_then(flow, next_slice, NULL);
    else
        flow->core.outcome = CM_MORE;
}

/* Without a token even an unchanged list costs a request, so polls are spread over the hour. */
static gboolean must_save_quota(const Flow *flow)
{
    const GitHub *github = flow->github;
    return github_is_anonymous(github) &&
           flow->repository->access->quota.limit <= ANONYMOUS_QUOTA &&
           seconds_now() < github->round.started_at +
                               quota_pace(flow, REQUESTS_PER_POLL * github->repositories->len);
}

/* Only what failed is tried again. A success in between would hide from the host that it fails
 * every time, and `sync` would never end. */
static void retry_round(GitHub *github)
{
    for (guint i = 0; i < github->repositories->len; i++)
        ((Repository *)github->repositories->pdata[i])->failed = FALSE;
    github->round.open = TRUE;
}

static void open_round_if_due(Flow *flow)
{
    GitHub *github = flow->github;
    Round *round = &github->round;
    gboolean overdue =
        seconds_now() >= round->started_at + site_number(&github->site, "poll_seconds");
    if (round->open && !(overdue && round->has_advanced))
        return;
    if (round->to_be_retried && !overdue) {
        retry_round(github);
        return;
    }
    gboolean live = !must_save_quota(flow);
    for (guint i = 0; i < github->repositories->len; i++) {
        Repository *repository = github->repositories->pdata[i];
        repository->poll_due = live || repository->failed;
        repository->failed = FALSE;
        repository->walked_afresh = FALSE;
        repository->runs_walked_afresh = FALSE;
        repository->runs_due = live && github_reads_runs(github);
    }
    if (round->failure)
        github_log(github, CM_LOG_WARNING, "%s", round->failure);
    g_clear_pointer(&round->failure, g_free);
    round->open = TRUE;
    round->has_advanced = FALSE;
    if (live)
        round->started_at = seconds_now();
}

void github_poll(void *self, CmTask *task)
{
    Flow *flow = github_flow_new(self, task);
    flow->polling = TRUE;
    flow->core.conclude = conclude;
    open_round_if_due(flow);
    flow_then(flow, next_slice, NULL);
    flow_run(flow);
}
