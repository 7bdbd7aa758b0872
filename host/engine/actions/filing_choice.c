/* Chooses what to file: lasting failures, one issue for a burst of them, and so many a day. */
#include "engine/actions/actions.h"

#include "model/timestamp.h"
#include "store/announce.h"
#include "store/failures.h"
#include "store/filings.h"
#include "store/runs.h"

enum {
    RUNS_BEFORE_FILING = 2,
    BURST_FAILURES = 8,
    BURST_SECONDS = 3600,
    BURST_PATIENCE_SECONDS = 600,
    RECHECK_SECONDS = 60,
};

void filing_offer(Engine *engine, const Filing *filing)
{
    const Policy *tracker = engine_policy(engine, filing->tracker);
    if (!tracker)
        return;
    action_offer(engine, tracker, &filing_action,
                 (OutboxItem){.subject = filing->topic,
                              .destination = filing->project,
                              .action = OUTBOX_FILE_ISSUE,
                              .held_by = filing->requested ? NULL : filing->source});
}

Failure *filing_unfiled_failure(Engine *engine, const Filing *filing)
{
    g_autoptr(Failure) failure = store_failure(engine->store, filing->audience, filing->failure);
    if (!failure || failure->state != STATE_NEW)
        return NULL;
    g_autoptr(Filing) standing =
        filings_find(engine->store, filing->audience, failure->id, filing->project);
    gboolean gives_way = standing && (standing->audience != filing->audience ||
                                      !g_str_equal(standing->failure, filing->failure));
    return gives_way ? NULL : g_steal_pointer(&failure);
}

static gboolean lasts(Engine *engine, const Policy *policy, const Report *build,
                      const char *failure, gint64 since)
{
    g_autoptr(GPtrArray) runs =
        runs_of_failure(engine->store, audience_of(build), failure, build->project, TRUE);
    guint count = 0;
    for (guint i = runs->len; i-- > 0 && count < RUNS_BEFORE_FILING;) {
        const Report *run = runs->pdata[i];
        count += run->created_at > since && run->private <= build->private &&
                 is_watched_run(engine, policy, run) && is_new_run(engine, run);
    }
    return count >= RUNS_BEFORE_FILING;
}

/* When the issue that it shared with a burst was closed as done, or 0. */
static gint64 release_time(Engine *engine, const Filing *filing)
{
    g_autoptr(Report) issue = filing->issue && filing_is_of_burst(filing)
                                  ? store_head(engine->store, filing->issue)
                                  : NULL;
    return issue && issue->resolution <= RESOLVED_FIXED ? issue->closed_at : 0;
}

void filing_consider(Engine *engine, const Policy *policy, const Report *build,
                     const Failure *failure)
{
    const Policy *tracker = tracker_policy(engine, build->project);
    if (!tracker || !policy_offers(tracker, CM_CREATE_ISSUE) ||
        !may_show_in(engine, build, build->project))
        return;
    g_autoptr(Filing) before =
        filings_find(engine->store, audience_of(build), failure->id, build->project);
    /* The outbox may have given it up. */
    if (before && before->topic && !before->issue && !before->dry)
        filing_offer(engine, before);
    gint64 released_at = before ? release_time(engine, before) : 0;
    if ((before && !released_at) || !lasts(engine, policy, build, failure->id, released_at))
        return;
    if (before)
        filings_remove(engine->store, before);
    filings_put(engine->store, &(Filing){.failure = failure->id,
                                         .audience = audience_of(build),
                                         .project = build->project,
                                         .source = policy->source,
                                         .tracker = tracker->source,
                                         .dry = !tracker->post,
                                         .noticed_at = timestamp_now()});
}

static gboolean is_still_wanted(Engine *engine, const Filing *filing)
{
    const Policy *policy = engine_policy(engine, filing->source);
    g_autoptr(Failure) failure = filing_unfiled_failure(engine, filing);
    return policy && policy->file_issues && engine_policy(engine, filing->tracker) && failure &&
           !failure->muted;
}

/* Takes the topic. */
static void decide(Engine *engine, Filing *filing, char *topic, gint64 time)
{
    filing->topic = topic;
    filing->decided_at = time;
    filings_put(engine->store, filing);
}

/* How many, from the first, were noticed together. */
static guint burst_length(const GPtrArray *waiting)
{
    const Filing *first = waiting->pdata[0];
    guint length = 0;
    while (length < waiting->len && ((const Filing *)waiting->pdata[length])->noticed_at <=
                                        first->noticed_at + BURST_SECONDS)
        length++;
    return length;
}

/* A server hears of jobs one by one. If many failures began with this one, the rest may follow. */
static gboolean may_begin_burst(Engine *engine, const Filing *filing, gint64 now)
{
    g_autoptr(Failure) failure = store_failure(engine->store, filing->audience, filing->failure);
    return engine->serving && now < filing->noticed_at + BURST_PATIENCE_SECONDS &&
           filings_count_candidates(engine->store, filing, failure->first_seen - BURST_SECONDS,
                                    failure->first_seen + BURST_SECONDS) >= BURST_FAILURES;
}

static gboolean is_over_cap(Engine *engine, const Filing *filing, gint64 now)
{
    gint64 cap = engine_policy(engine, filing->source)->max_issues_per_day;
    if (filings_count_issues(engine->store, filing->project, now - SECONDS_PER_DAY) < cap)
        return FALSE;
    if (!filing->due_at)
        announce(engine->store,
                 "%s: the cap of %" G_GINT64_FORMAT " issues a day is reached, so failure %s waits",
                 filing->source, cap, filing->failure);
    return TRUE;
}

/* Decides on the first of those that wait, and on any in its burst. Returns how many that is. */
static guint decide_first(Engine *engine, const GPtrArray *waiting, gint64 now)
{
    Filing *first = waiting->pdata[0];
    g_autoptr(Filing) shared =
        filings_shared_since(engine->store, first->project, now - BURST_SECONDS);
    if (shared && first->noticed_at >= shared->decided_at && !release_time(engine, shared)) {
        first->issue = g_strdup(shared->issue);
        decide(engine, first, g_strdup(shared->topic), shared->decided_at);
        return 1;
    }
    guint length = burst_length(waiting);
    gboolean burst = length >= BURST_FAILURES;
    if (is_over_cap(engine, first, now) || (!burst && may_begin_burst(engine, first, now)))
        return 0;
    for (guint i = 0; burst && i < length; i++)
        decide(engine, waiting->pdata[i],
               g_strdup_printf(BURST_TOPIC "%s %" G_GINT64_FORMAT, first->failure, now), now);
    if (!burst)
        decide(engine, first, g_strconcat(FAILURE_TOPIC, first->failure, NULL), now);
    filing_offer(engine, first);
    return burst ? length : 1;
}

void filing_review_waiting(Engine *engine)
{
    gint64 now = timestamp_now();
    g_autoptr(GPtrArray) waiting = filings_waiting(engine->store, now);
    for (guint i = waiting->len; i-- > 0;) {
        const Filing *filing = waiting->pdata[i];
        if (is_still_wanted(engine, filing))
            continue;
        filings_remove(engine->store, filing);
        g_ptr_array_remove_index(waiting, i);
    }
    for (guint decided; waiting->len && (decided = decide_first(engine, waiting, now));)
        g_ptr_array_remove_range(waiting, 0, decided);
    for (guint i = 0; i < waiting->len; i++) {
        Filing *filing = waiting->pdata[i];
        filing->due_at = now + RECHECK_SECONDS;
        filings_put(engine->store, filing);
    }
}
