#include "github/polling/backfill.h"

#include "github/api/quota.h"
#include "github/code/closings.h"
#include "github/polling/changes.h"
#include "github/polling/runs.h"
#include "github/polling/walk.h"
#include "github/tracker/comments.h"
#include "github/tracker/issues.h"
#include "github/tracker/repository.h"

enum { LOG_INTERVAL_SECONDS = 5 };

static json_t *state(Flow *flow)
{
    return repository_cursor(flow, "backfill");
}

Stage backfill_stage(Flow *flow)
{
    return (Stage)CLAMP(number_at(state(flow), "stage"), STAGE_ISSUES, STAGE_DONE);
}

gint64 backfill_slices(Flow *flow)
{
    return number_at(state(flow), "slices");
}

static void count(Flow *flow, const char *key)
{
    set_number(state(flow), key, number_at(state(flow), key) + 1);
}

static void take_issue(Flow *flow, json_t *issue)
{
    if (!is_pull_request(issue))
        count(flow, "issues");
    gint64 reached = time_at(state(flow), "reached");
    if (!reached || time_at(issue, "created_at") < reached)
        copy_text(state(flow), "reached", issue, "created_at");
    issue_take(flow, issue);
}

static void take_comment(Flow *flow, json_t *comment)
{
    count(flow, "comments");
    comment_take_listed(flow, comment);
}

static char *describe_progress(Flow *flow)
{
    const json_t *backfill = state(flow);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %" G_GINT64_FORMAT " issues", repository_name(flow),
                    number_at(backfill, "issues"));
    if (backfill_stage(flow) == STAGE_ISSUES && *text_at(backfill, "reached"))
        g_string_append_printf(text, ", back to %.10s", text_at(backfill, "reached"));
    if (backfill_stage(flow) >= STAGE_COMMENTS)
        g_string_append_printf(text, ", %" G_GINT64_FORMAT " comments",
                               number_at(backfill, "comments"));
    if (backfill_stage(flow) >= STAGE_CHANGES)
        g_string_append_printf(text, ", %" G_GINT64_FORMAT " merged changes", changes_count(flow));
    if (runs_history_count(flow))
        g_string_append_printf(text, ", %" G_GINT64_FORMAT " workflow runs",
                               runs_history_count(flow));
    return g_string_free(text, FALSE);
}

static void tell_progress(Flow *flow)
{
    GitHub *github = flow->github;
    gboolean done = backfill_stage(flow) == STAGE_DONE;
    g_autofree char *progress = describe_progress(flow);
    github->site.host->status(github->site.source, "backfill", done ? NULL : progress);
    github->pause_told = FALSE;
    if (!done && seconds_now() < github->progress_logged_at + LOG_INTERVAL_SECONDS)
        return;
    github->progress_logged_at = seconds_now();
    flow_announce(flow, "backfill %s %s", done ? "done for" : "of", progress);
}

void backfill_tell_pause(Flow *flow)
{
    GitHub *github = flow->github;
    g_autofree char *progress = describe_progress(flow);
    g_autofree char *pause = quota_describe_pause(flow, flow->repository->access->quota.resets_at);
    g_autofree char *text = g_strdup_printf(
        "%s; paused, to leave a fifth of the quota for live work, %s", progress, pause);
    github->site.host->status(github->site.source, "backfill", text);
    if (!github->pause_told)
        flow_announce(flow, "backfill of %s", text);
    github->pause_told = TRUE;
}

static gboolean last_stage_has_work(Flow *flow)
{
    return changes_are_due(flow) || runs_history_is_due(flow);
}

/* The history is announced before the changes, which can take hours, and again after them. */
static void end_stage(Flow *flow)
{
    Stage ended = backfill_stage(flow);
    Stage next = ended == STAGE_COMMENTS && !last_stage_has_work(flow) ? STAGE_DONE : ended + 1;
    set_number(state(flow), "stage", next);
    if (next == STAGE_DONE)
        set_number(state(flow), "ended_at", seconds_now());
    if (ended == STAGE_COMMENTS || (ended == STAGE_CHANGES && changes_count(flow)))
        flow_emit_backfill(flow, repository_name(flow));
}

static void after_slice(Flow *flow, json_t *walk)
{
    count(flow, "slices");
    if (backfill_stage(flow) == STAGE_CHANGES ? !last_stage_has_work(flow) : !walk_has_more(walk))
        end_stage(flow);
    tell_progress(flow);
}

void backfill_slice(Flow *flow)
{
    static const Listing listings[] = {
        [STAGE_ISSUES] = {ISSUES_PATH, take_issue, closings_look_up},
        [STAGE_COMMENTS] = {COMMENTS_PATH, take_comment, NULL},
    };
    json_t *walk = object_at(state(flow), "walk");
    flow->backfilling = TRUE;
    if (backfill_stage(flow) < STAGE_CHANGES)
        walk_page(flow, &listings[backfill_stage(flow)], walk);
    else if (changes_are_due(flow))
        changes_slice(flow);
    else if (runs_history_is_due(flow))
        runs_history_slice(flow);
    flow_then(flow, after_slice, walk);
}
