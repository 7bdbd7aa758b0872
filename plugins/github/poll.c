/* Chooses each poll's slice: what is new in a repository, or else a page of some history. A
 * repository that fails sits out the rest of the round, and the others carry on. */
#include "audit.h"
#include "backfill.h"
#include "changes.h"
#include "comments.h"
#include "details.h"
#include "entries.h"
#include "issues.h"
#include "quota.h"
#include "repository.h"
#include "walk.h"

enum { REQUESTS_PER_POLL = 3, ANONYMOUS_QUOTA = 60 };

static void take_issue(Job *job, json_t *issue)
{
    changes_notice(job, issue);
    issue_take(job, issue);
}

/* A walk that was resumed knows nothing of what came after it began, so another follows it. */
static void end_live_slice(Job *job, json_t *comments)
{
    job->repository->poll_due = walk_has_more(comments) || !job->repository->walked_afresh;
    if (backfill_stage(job) == STAGE_DONE)
        audit_start_if_due(job);
}

/* Comments wait for the issues, so that a command never comes before its report. */
static void read_new_comments(Job *job, json_t *live)
{
    static const Listing listing = {COMMENTS_PATH, comment_take_listed};
    if (walk_has_more(object_at(live, "issues")))
        return;
    walk_page(job, &listing, object_at(live, "comments"));
    job_then(job, end_live_slice, object_at(live, "comments"));
}

static void read_what_is_new(Job *job, json_t *data G_GNUC_UNUSED)
{
    static const Listing listing = {ISSUES_PATH, take_issue};
    json_t *live = job_cursor(job, "live");
    if (!json_object_size(live)) {
        gint64 since = number_at(job_cursor(job, "repository"), "first_read") - OVERLAP_SECONDS;
        set_number(object_at(live, "issues"), "since", since);
        set_number(object_at(live, "comments"), "since", since);
        job->repository->poll_due = FALSE;
        return;
    }
    if (!walk_has_more(object_at(live, "comments"))) {
        job->repository->walked_afresh |= !walk_has_more(object_at(live, "issues"));
        walk_page(job, &listing, object_at(live, "issues"));
    }
    job_then(job, read_new_comments, live);
}

static void live_slice(Job *job)
{
    repository_refresh(job);
    job_then(job, read_what_is_new, NULL);
    if (!github_is_anonymous(job->github) || backfill_stage(job) > STAGE_COMMENTS)
        job_then(job, details_refresh, NULL);
}

static gboolean select_live(Job *job)
{
    for (guint i = 0; i < job->github->repositories->len; i++) {
        job->repository = job->github->repositories->pdata[i];
        if (job->repository->poll_due && !job->repository->failed)
            return TRUE;
    }
    return FALSE;
}

/* What the repository's next slice of history may cost, or 0 if it needs none. */
static int history_cost(Job *job)
{
    if (job->repository->failed || !json_object_size(job_cursor(job, "live")))
        return 0;
    if (backfill_stage(job) < STAGE_CHANGES)
        return 1;
    if (backfill_stage(job) == STAGE_CHANGES || changes_are_due(job))
        return CHANGES_PER_SLICE + 1;
    return audit_is_running(job) ? AUDIT_SLICE_REQUESTS : 0;
}

/* Every repository's issues come before anyone's comments, and repositories take turns. */
static gboolean select_history(Job *job)
{
    Repository *best = NULL;
    gint64 best_rank = G_MAXINT64;
    for (guint i = 0; i < job->github->repositories->len; i++) {
        job->repository = job->github->repositories->pdata[i];
        int cost = history_cost(job);
        gint64 rank = (gint64)backfill_stage(job) * G_MAXINT + backfill_slices(job);
        if (cost && !quota_can_spare(job, cost)) {
            if (backfill_stage(job) != STAGE_DONE)
                backfill_tell_pause(job);
        } else if (cost && rank < best_rank) {
            best = job->repository;
            best_rank = rank;
        }
    }
    if (best)
        job->repository = best;
    return best != NULL;
}

static void history_slice(Job *job)
{
    job->github->round.history_served = TRUE;
    if (backfill_stage(job) != STAGE_DONE)
        backfill_slice(job);
    else if (changes_are_due(job))
        changes_slice(job);
    else
        audit_slice(job);
}

static void next_slice(Job *job, json_t *data G_GNUC_UNUSED)
{
    job->backfilling = FALSE;
    json_object_clear(job->writers);
    if (select_live(job))
        live_slice(job);
    else if (select_history(job))
        history_slice(job);
}

/* A refusal that the host has heard once must not keep the other repositories backed off. */
static void set_aside(Job *job)
{
    GitHub *github = job->github;
    Repository *repository = job->repository;
    repository->failed = TRUE;
    gboolean all_failed = TRUE;
    for (guint i = 0; i < github->repositories->len; i++)
        all_failed &= ((Repository *)github->repositories->pdata[i])->failed;
    if (github->repositories->len > 1)
        github->host->status(github->source, repository->configured, job->text);
    if (job->outcome != CM_REFUSED || !repository->refusal_told || all_failed) {
        if (github->round.failure && !repository->refusal_told)
            github_log(github, CM_LOG_WARNING, "%s", github->round.failure);
        g_free(github->round.failure);
        github->round.failure = g_strdup(job->text);
        github->round.outcome = job->outcome;
    }
    repository->refusal_told = job->outcome == CM_REFUSED;
    job_set_result(job, CM_DONE, NULL);
}

static void close_round(Job *job)
{
    GitHub *github = job->github;
    Round *round = &github->round;
    for (guint i = 0; i < github->repositories->len; i++) {
        Repository *repository = github->repositories->pdata[i];
        if (repository->failed)
            continue;
        repository->refusal_told = FALSE;
        github->host->status(github->source, repository->configured, NULL);
    }
    round->open = FALSE;
    if (round->failure)
        job_set_result(job, round->outcome, round->failure);
    g_clear_pointer(&round->failure, g_free);
}

static void conclude(Job *job)
{
    if (job->outcome == CM_WAIT) {
        job->github->round.open = FALSE;
        return;
    }
    gboolean failed = job_has_failed(job);
    if (failed)
        set_aside(job);
    if (!select_live(job) && !select_history(job))
        close_round(job);
    else if (failed)
        job_then(job, next_slice, NULL);
    else
        job->outcome = CM_MORE;
}

/* Without a token even an unchanged list costs a request, so polls are spread over the hour. */
static gboolean must_save_quota(const Job *job)
{
    const GitHub *github = job->github;
    return github_is_anonymous(github) && job->repository->access->quota.limit <= ANONYMOUS_QUOTA &&
           seconds_now() < github->round.started_at +
                               quota_pace(job, REQUESTS_PER_POLL * github->repositories->len);
}

static void open_round_if_due(Job *job)
{
    GitHub *github = job->github;
    Round *round = &github->round;
    gboolean overdue = seconds_now() >= round->started_at + option_number(github, "poll_seconds");
    if (round->open && !(overdue && round->history_served))
        return;
    gboolean live = !must_save_quota(job);
    for (guint i = 0; i < github->repositories->len; i++) {
        Repository *repository = github->repositories->pdata[i];
        repository->poll_due = live || repository->failed;
        repository->failed = FALSE;
        repository->walked_afresh = FALSE;
    }
    if (round->failure)
        github_log(github, CM_LOG_WARNING, "%s", round->failure);
    g_clear_pointer(&round->failure, g_free);
    round->open = TRUE;
    round->history_served = FALSE;
    if (live)
        round->started_at = seconds_now();
}

void github_poll(void *self, CmTask *task)
{
    Job *job = job_new(self, task);
    job->polling = TRUE;
    job->conclude = conclude;
    open_round_if_due(job);
    job_then(job, next_slice, NULL);
    job_run(job);
}
