/* Files the issue of a topic: looks for its marker first, so that a lost reply makes no second. */
#include "engine/actions/actions.h"

#include "extract/causes/distinct.h"
#include "model/timestamp.h"
#include "reply/issue_text.h"
#include "store/failures.h"
#include "store/runs.h"

/* The runs that the issue cites: those of branches, unless a person asked and there are none. */
static GPtrArray *runs_to_cite(Engine *engine, const Filing *filing, const char *failure)
{
    for (gboolean branches_only = TRUE;; branches_only = FALSE) {
        GPtrArray *runs = runs_of_failure(engine->store, filing->audience, failure, filing->project,
                                          branches_only);
        for (guint i = runs->len; i-- > 0;) {
            const Report *run = runs->pdata[i];
            if ((run->fork && branches_only) || !may_show_in(engine, run, filing->project))
                g_ptr_array_remove_index(runs, i);
        }
        if (runs->len || !filing->requested || !branches_only)
            return runs;
        g_ptr_array_unref(runs);
    }
}

static const Signature *signature_in(const GPtrArray *signatures, const GPtrArray *failures,
                                     const char *id)
{
    for (guint i = 0; i < failures->len; i++) {
        const Failure *failure = failures->pdata[i];
        for (guint j = 0; g_str_equal(failure->id, id) && j < signatures->len; j++)
            if (g_str_equal(((const Signature *)signatures->pdata[j])->fingerprint,
                            failure->fingerprint))
                return signatures->pdata[j];
    }
    return NULL;
}

static gboolean write_failure(Engine *engine, const Policy *policy, const Filing *filing,
                              const Failure *failure, Dispatch *dispatch)
{
    StoreView view = {engine->store, filing->audience};
    g_autoptr(GPtrArray) runs = runs_to_cite(engine, filing, failure->id);
    const Report *newest = runs->len ? runs->pdata[runs->len - 1] : NULL;
    g_autoptr(Report) run = newest ? store_report(view.store, newest->id, view.audience) : NULL;
    if (!run)
        return FALSE;
    g_autoptr(GPtrArray) signatures = report_failures(run);
    g_autoptr(GPtrArray) failures = store_failures_of_report(view.store, view.audience, run->id);
    const Signature *signature = signature_in(signatures, failures, failure->id);
    if (!signature)
        return FALSE;
    g_autofree char *excerpt = excerpt_of(engine->settings->rules, run, signature);
    g_autoptr(Triage) triage = triage_of_failure(view.store, run->id, signature->fingerprint);
    const FailureAccount account = {failure, signature, runs, excerpt, triage};
    Venue venue = venue_in(filing->project, policy, &view);
    Writer writer = writer_with_marker(engine, policy, dispatch, filing->topic);
    write_issue(&writer, &venue, &account);
    dispatch_set_text(dispatch, &writer);
    dispatch->action.title = dispatch_keep(dispatch, issue_title(engine->redactor, &account));
    return TRUE;
}

static gboolean write_failures(Engine *engine, const Policy *policy, const Filing *filing,
                               const GPtrArray *failures, Dispatch *dispatch)
{
    g_autoptr(GPtrArray) runs = runs_to_cite(engine, filing, ((Failure *)failures->pdata[0])->id);
    if (!runs->len)
        return FALSE;
    Writer writer = writer_with_marker(engine, policy, dispatch, filing->topic);
    write_burst(&writer, failures, runs->pdata[0]);
    dispatch_set_text(dispatch, &writer);
    dispatch->action.title = dispatch_keep(dispatch, burst_title(engine->redactor, runs->pdata[0]));
    return TRUE;
}

/* A person may have filed, muted or merged one since it was chosen. */
static GPtrArray *unfiled_failures(Engine *engine, const GPtrArray *filings)
{
    GPtrArray *failures = failures_new();
    for (guint i = 0; i < filings->len; i++) {
        const Filing *filing = filings->pdata[i];
        const Policy *policy = engine_policy(engine, filing->source);
        g_autoptr(Failure) failure = filing_unfiled_failure(engine, filing);
        if (failure && (filing->requested || (policy && policy->file_issues && !failure->muted)))
            g_ptr_array_add(failures, g_steal_pointer(&failure));
    }
    return failures;
}

static gboolean plan(Engine *engine, const Policy *policy, Dispatch *dispatch)
{
    g_autoptr(GPtrArray) filings =
        filings_of_topic(engine->store, dispatch->item->destination, dispatch->item->subject);
    const Filing *filing = filings->len ? filings->pdata[0] : NULL;
    if (!filing || filing->issue)
        return FALSE;
    CmAction *action = &dispatch->action;
    action->report = NULL;
    action->project = dispatch->item->destination;
    if (!dispatch->searched) {
        action->type = CM_FIND_ISSUE;
        action->marker =
            dispatch_keep(dispatch, markup_named_marker(policy->markup, filing->topic));
        /* The tracker's clock may be behind. */
        action->since = filing->noticed_at - SECONDS_PER_DAY;
        return TRUE;
    }
    action->type = CM_CREATE_ISSUE;
    g_autoptr(GPtrArray) failures = unfiled_failures(engine, filings);
    if (!failures->len)
        return FALSE;
    return filing_is_of_burst(filing)
               ? write_failures(engine, policy, filing, failures, dispatch)
               : write_failure(engine, policy, filing, failures->pdata[0], dispatch);
}

/* The issue is the failure's, whatever its excerpt reads as, and however people rewrite it. */
static void tie(Engine *engine, const Filing *filing)
{
    g_autoptr(Failure) failure = store_failure(engine->store, filing->audience, filing->failure);
    g_autofree char *fingerprint = NULL;
    g_autofree char *anchor =
        failure ? store_failure_anchor(engine->store, filing->audience, failure->id, &fingerprint)
                : NULL;
    g_autoptr(Report) head = anchor ? store_head(engine->store, anchor) : NULL;
    if (!head)
        return;
    decisions_put(head->decisions, &(Decision){.type = DECISION_TIE,
                                               .fingerprint = fingerprint,
                                               .target = filing->issue,
                                               .by = "crashmatch",
                                               .time = timestamp_now(),
                                               .private = filing->audience == AUDIENCE_PRIVATE});
    store_put_head(engine->store, head);
    refresh_report(engine, head->id, REFRESH_SILENT);
}

static void record(Engine *engine, const Dispatch *done, const Result *result)
{
    if (result->outcome != CM_DONE || !result->text)
        return;
    g_autoptr(GPtrArray) filings =
        filings_of_topic(engine->store, done->item->destination, done->item->subject);
    for (guint i = 0; i < filings->len; i++) {
        Filing *filing = filings->pdata[i];
        g_free(filing->issue);
        filing->issue = g_strdup(result->text);
        filings_put(engine->store, filing);
        if (!filing_is_of_burst(filing))
            tie(engine, filing);
    }
}

const ActionKind filing_action = {plan, record};
