#include "github/polling/runs.h"

#include "common/build_ledger.h"
#include "github/api/api.h"
#include "github/api/quota.h"
#include "github/builds/attempts.h"
#include "github/builds/run.h"
#include "github/code/pulls.h"

enum { SWEEP_INTERVAL_SECONDS = 3600, SWEEP_DAYS = 3, MAX_OWED_DAYS = 35 };

/* A build ledger, whose owed runs are unfinished or could not be read yet. It also has:
 *
 *   watched_from   runs that ended before then are history
 *   live, history  the two walks: `horizon` (the creation time to go back to), `next`, `began`
 *   walked, swept  when the last whole live walk began, and the last that went further back
 *   walks          how many live walks have begun; an owed run has the last that `listed` it
 *   asked_to       the last owed run that this round has asked after */
static json_t *state(Flow *flow)
{
    return repository_cursor(flow, "runs");
}

static void tell_problem(Flow *flow, const char *text)
{
    g_autofree char *topic = g_strconcat("workflows of ", flow->repository->configured, NULL);
    flow->github->site.host->problem(flow->github->site.source, topic, text);
}

static json_t *owe(Flow *flow, const json_t *run)
{
    return build_ledger_owe(state(flow), number_at(run, "id"), time_at(run, "created_at"));
}

static void forget(Flow *flow, json_t *run)
{
    build_ledger_remove(state(flow), number_at(run, "id"));
}

static void count_in_history(Flow *flow, json_t *data G_GNUC_UNUSED)
{
    set_number(object_at(state(flow), "history"), "count", runs_history_count(flow) + 1);
}

/* The try is counted first, since a failure drops the steps that follow it. */
static void read_finished(Flow *flow, json_t *run)
{
    json_t *owed = owe(flow, run);
    run_read(flow, run, owed_build_is_overdue(owed));
    set_flag(owed, "stuck", owed_build_is_overdue(owed));
    owed_build_note_failure(owed);
    flow_then(flow, forget, run);
    if (flow->backfilling)
        flow_then(flow, count_in_history, NULL);
    flow_then_submit(flow);
}

/* The host learns of a push to a pull request when its first run starts. */
static void note_unfinished(Flow *flow, const json_t *run)
{
    json_t *owed = owe(flow, run);
    if (!number_at(owed, "listed") && run_open_pull(flow, run))
        pulls_emit_head(flow, run_open_pull(flow, run));
    set_number(owed, "listed", number_at(state(flow), "walks"));
}

/* It failed even without its evidence. It is tried once a round, so that it holds up no other. */
static gboolean is_stuck(Flow *flow, gint64 id)
{
    const json_t *owed = build_ledger_owed_after(state(flow), id - 1);
    return number_at(owed, "number") == id && flag_at(owed, "stuck");
}

static gboolean is_unread(Flow *flow, const json_t *run)
{
    return run_is_finished(run) && attempts_last_read(flow, run) < run_attempt(run);
}

/* The history takes its first page whatever the age, since a quiet branch's latest run still
 * counts. Once it has been read, whatever turns up is live. */
static gboolean belongs_to_walk(Flow *flow, const json_t *run, const json_t *walk)
{
    gboolean old = time_at(run, "updated_at") < number_at(state(flow), "watched_from");
    if (flow->backfilling)
        return old && (!find_text(walk, "next") ||
                       time_at(run, "created_at") >= number_at(walk, "horizon"));
    return !old || (site_number(&flow->github->site, "run_days") && !runs_history_is_due(flow));
}

static void end_walk(Flow *flow, json_t *walk)
{
    if (flow->backfilling) {
        set_flag(walk, "done", TRUE);
        if (runs_history_count(flow))
            flow_emit_backfill(flow, repository_name(flow));
        return;
    }
    if (flag_at(walk, "sweeps"))
        set_number(state(flow), "swept", number_at(walk, "began"));
    set_number(state(flow), "walked", number_at(walk, "began"));
    set_number(state(flow), "asked_to", 0);
    json_object_del(state(flow), "live");
}

static void turn_page(Flow *flow, json_t *page)
{
    json_t *walk = json_object_get(page, "walk");
    if (!find_text(walk, "next") && !flow->backfilling)
        set_text(state(flow), "etag", find_text(page, "etag"));
    set_text(walk, "next", find_text(page, "next"));
    if (!find_text(page, "next"))
        end_walk(flow, walk);
}

/* Oldest first. Returns FALSE if the page has more than a slice may read. */
static gboolean take_runs(Flow *flow, const json_t *runs, const json_t *walk)
{
    int taken = 0;
    for (size_t i = json_array_size(runs); i-- > 0;) {
        json_t *run = json_array_get(runs, i);
        if (!run_is_watched(flow, run))
            continue;
        set_flag(state(flow), "matched", TRUE);
        if (!run_is_finished(run) && !flow->backfilling)
            note_unfinished(flow, run);
        if (!belongs_to_walk(flow, run, walk) || !is_unread(flow, run) ||
            is_stuck(flow, number_at(run, "id")))
            continue;
        if (taken++ == RUNS_PER_SLICE)
            return FALSE;
        flow_then(flow, read_finished, run);
    }
    return TRUE;
}

/* Issues can still be read when runs cannot, so this does not fail the repository. */
static void on_refusal(Flow *flow, const Reply *reply)
{
    g_autofree char *explanation = reply_explanation(reply);
    g_autofree char *text =
        g_strdup_printf("%s answered %d %s: let the token read Actions, or remove `workflows`",
                        reply->url, reply->status, explanation);
    tell_problem(flow, text);
    flow->repository->runs_due = FALSE;
    flow->repository->runs_refused = TRUE;
}

static void on_page(Flow *flow, const Reply *reply, json_t *walk)
{
    gboolean too_deep = reply->status == HTTP_UNPROCESSABLE && find_text(walk, "next");
    if (reply->status >= HTTP_BAD_REQUEST && !too_deep) {
        on_refusal(flow, reply);
        return;
    }
    if (!number_at(walk, "began"))
        set_number(walk, "began", reply->date);
    if (reply->status == HTTP_NOT_MODIFIED || too_deep) {
        end_walk(flow, walk);
        return;
    }
    const json_t *runs = json_object_get(reply->json, "workflow_runs");
    const json_t *oldest = json_array_get(runs, json_array_size(runs) - 1);
    if (oldest)
        set_flag(state(flow), "has_runs", TRUE);
    if (!take_runs(flow, runs, walk)) {
        flow->github->round.has_advanced = TRUE;
        return;
    }
    json_auto_t *page = json_pack("{sO}", "walk", walk);
    set_text(page, "etag", reply->etag);
    if (time_at(oldest, "created_at") >= number_at(walk, "horizon"))
        set_text(page, "next", reply->next);
    flow_then(flow, turn_page, page);
}

static void read_page(Flow *flow, json_t *walk, const char *etag)
{
    g_autofree char *size = api_page_query(flow, FULL_PAGE);
    g_autofree char *start = g_strconcat("/actions/runs?", size, NULL);
    const char *next = find_text(walk, "next");
    api_call(flow, &(Call){.url = next ? next : start,
                           .etag = next ? NULL : etag,
                           .lenient = TRUE,
                           .handler = on_page,
                           .data = walk});
}

static void on_owed_run(Flow *flow, const Reply *reply, json_t *owed)
{
    if (reply->status == HTTP_NOT_MODIFIED)
        return;
    gboolean abandoned =
        time_at(reply->json, "created_at") < reply->date - MAX_OWED_DAYS * SECONDS_PER_DAY;
    if (is_unread(flow, reply->json) && !abandoned)
        read_finished(flow, reply->json);
    else if (!reply_is_success(reply) && !reply_is_missing(reply))
        reply_fail(flow, reply);
    else if (run_is_finished(reply->json) || abandoned)
        build_ledger_remove(state(flow), number_at(owed, "number"));
    else
        set_text(owed, "etag", reply->etag);
}

static void note_asked(Flow *flow, json_t *number)
{
    json_object_set(state(flow), "asked_to", number);
}

static void end_round(Flow *flow, json_t *data G_GNUC_UNUSED)
{
    json_t *runs = state(flow);
    gboolean fits_nothing = flag_at(runs, "has_runs") && !flag_at(runs, "matched") &&
                            flag_at(json_object_get(runs, "history"), "done");
    tell_problem(flow, fits_nothing ? "`workflows` fits none of the recent runs: give a workflow's "
                                      "name or its file's, or \"*\""
                                    : NULL);
    json_object_del(runs, "asked_to");
    /* A walk that was resumed knows nothing of what came after it began. */
    flow->repository->runs_due = !flow->repository->runs_walked_afresh;
}

static void ask_after_owed(Flow *flow)
{
    const json_t *runs = state(flow);
    gint64 last = number_at(runs, "asked_to");
    for (int asked = 0; asked < RUNS_PER_SLICE;) {
        json_t *owed = build_ledger_owed_after(runs, last);
        if (!owed) {
            flow_then(flow, end_round, NULL);
            return;
        }
        last = number_at(owed, "number");
        if (number_at(owed, "listed") == number_at(runs, "walks"))
            continue;
        g_autofree char *url = run_path(last);
        if (is_stuck(flow, last))
            flow_then(flow, note_asked, json_object_get(owed, "number"));
        api_call(flow, &(Call){.url = url,
                               .etag = find_text(owed, "etag"),
                               .lenient = TRUE,
                               .handler = on_owed_run,
                               .data = owed});
        flow_then(flow, note_asked, json_object_get(owed, "number"));
        asked++;
    }
}

/* Other options make other runs wanted, so they start the history again. */
static void follow_options(Flow *flow)
{
    const Site *site = &flow->github->site;
    gint64 days = site_number(site, "run_days");
    g_autofree char *workflows = g_strjoinv(" ", (char **)site_list(site, "workflows"));
    g_autofree char *options = g_strdup_printf("%" G_GINT64_FORMAT " %s", days, workflows);
    json_t *runs = state(flow);
    if (g_str_equal(options, text_at(runs, "options")))
        return;
    json_object_clear(runs);
    set_text(runs, "options", options);
    set_number(runs, "watched_from", seconds_now() - OVERLAP_SECONDS);
    set_number(runs, "walked", seconds_now());
    set_number(runs, "swept", seconds_now());
    set_number(object_at(runs, "history"), "horizon", seconds_now() - days * SECONDS_PER_DAY);
    set_flag(object_at(runs, "history"), "done", days == 0);
}

static void begin_walk(Flow *flow)
{
    json_t *walk = object_at(state(flow), "live");
    gint64 walked = number_at(state(flow), "walked");
    gboolean sweeps = seconds_now() >= number_at(state(flow), "swept") + SWEEP_INTERVAL_SECONDS;
    set_flag(walk, "sweeps", sweeps);
    set_number(state(flow), "walks", number_at(state(flow), "walks") + 1);
    set_number(walk, "horizon", walked - (sweeps ? SWEEP_DAYS * SECONDS_PER_DAY : OVERLAP_SECONDS));
    flow->repository->runs_walked_afresh = TRUE;
}

void runs_live_slice(Flow *flow)
{
    follow_options(flow);
    flow->repository->runs_refused = FALSE;
    if (quota_is_low(flow)) {
        g_autofree char *pause =
            quota_describe_pause(flow, flow->repository->access->quota.resets_at);
        g_autofree char *text = g_strdup_printf(
            "the quota is nearly spent, so runs wait %s; name fewer `workflows`, or give the bot a "
            "token of its own",
            pause);
        tell_problem(flow, text);
        flow->repository->runs_due = FALSE;
    } else if (json_object_get(state(flow), "asked_to")) {
        ask_after_owed(flow);
    } else {
        if (!json_object_get(state(flow), "live"))
            begin_walk(flow);
        json_t *walk = object_at(state(flow), "live");
        read_page(flow, walk, flag_at(walk, "sweeps") ? NULL : find_text(state(flow), "etag"));
    }
}

gboolean runs_history_is_due(Flow *flow)
{
    const json_t *history = json_object_get(state(flow), "history");
    return github_reads_runs(flow->github) && !flow->repository->runs_refused && history &&
           !flag_at(history, "done");
}

void runs_history_slice(Flow *flow)
{
    flow->backfilling = TRUE;
    read_page(flow, object_at(state(flow), "history"), NULL);
}

gint64 runs_history_count(Flow *flow)
{
    return number_at(json_object_get(state(flow), "history"), "count");
}
