#include "engine/requests.h"

#include "engine/actions/actions.h"
#include "model/error.h"
#include "model/timestamp.h"
#include "store/failures.h"
#include "store/tracker_requests.h"

/* The argument of an item that takes a closing back. */
#define REOPEN "reopen"

static gboolean check_able(const Policy *policy, CmActionType action, const char *project,
                           GError **error)
{
    if (!policy || !policy_offers(policy, action))
        return fail(error, ERROR_INPUT, "no configured source can do that in %s", project);
    return policy->post || fail(error, ERROR_INPUT,
                                "the source %s is on a dry run: set post = true", policy->source);
}

/* The failure as the readers of the report know it. */
static Failure *failure_in(Store *store, const Report *report, const char *fingerprint)
{
    g_autoptr(GPtrArray) failures =
        store_failures_of_report(store, audience_of(report), report->id);
    for (guint i = 0; i < failures->len; i++)
        if (g_str_equal(((const Failure *)failures->pdata[i])->fingerprint, fingerprint))
            return g_ptr_array_steal_index(failures, i);
    return NULL;
}

gboolean engine_request_issue(Engine *engine, const char *id, const char *by, GError **error)
{
    const Audience audience = AUDIENCE_PRIVATE;
    Store *store = engine->store;
    g_autoptr(Failure) asked = store_failure(store, audience, id);
    g_autofree char *fingerprint = NULL;
    g_autofree char *anchor =
        asked ? store_failure_anchor(store, audience, asked->id, &fingerprint) : NULL;
    g_autoptr(Report) report = anchor ? store_head(store, anchor) : NULL;
    if (!report)
        return fail(error, ERROR_INPUT, "no stored report shows the failure %s", id);
    if (asked->issue)
        return fail(error, ERROR_INPUT, "%s is about this failure already", asked->issue);
    g_autoptr(Failure) failure = failure_in(store, report, fingerprint);
    if (!failure || !may_show_in(engine, report, report->project))
        return fail(error, ERROR_INPUT, "only private reports show it, and %s is public",
                    report->project);
    const Policy *tracker = tracker_policy(engine, report->project);
    if (!check_able(tracker, CM_CREATE_ISSUE, report->project, error))
        return FALSE;
    g_autoptr(Filing) before =
        filings_find(store, audience_of(report), failure->id, report->project);
    if (before && before->issue && !filing_is_of_burst(before))
        return fail(error, ERROR_INPUT, "it has been filed as %s", before->issue);

    /* An earlier attempt may have left an issue with its marker. */
    g_autofree char *topic = before && before->topic && !filing_is_of_burst(before)
                                 ? g_strdup(before->topic)
                                 : g_strconcat(FAILURE_TOPIC, failure->id, NULL);
    const Filing filing = {.failure = failure->id,
                           .audience = audience_of(report),
                           .project = report->project,
                           .source = report->source,
                           .tracker = tracker->source,
                           .requested = TRUE,
                           .noticed_at = before ? before->noticed_at : timestamp_now(),
                           .decided_at = timestamp_now(),
                           .topic = topic};
    store_begin(store);
    if (before)
        filings_remove(store, before);
    filings_put(store, &filing);
    tracker_requests_put(store, REQUEST_FILE, asked->id, NULL, by, timestamp_now());
    filing_offer(engine, &filing);
    return store_commit(store, error);
}

gboolean engine_withdraw_issue(Engine *engine, const char *id, GError **error)
{
    Store *store = engine->store;
    json_auto_t *request = tracker_requests_find(store, REQUEST_FILE, id);
    g_autofree char *fingerprint = NULL;
    g_autofree char *anchor = store_failure_anchor(store, AUDIENCE_PRIVATE, id, &fingerprint);
    g_autoptr(Report) report = request && anchor ? store_head(store, anchor) : NULL;
    g_autoptr(Failure) failure = report ? failure_in(store, report, fingerprint) : NULL;
    if (!failure)
        return fail(error, ERROR_INPUT, "nobody has asked for an issue for the failure %s", id);
    g_autoptr(Filing) filing =
        filings_find(store, audience_of(report), failure->id, report->project);
    if (filing && filing->issue)
        return fail(error, ERROR_INPUT, "it has been filed as %s: close that on the tracker",
                    filing->issue);
    store_begin(store);
    if (filing)
        filings_remove(store, filing);
    tracker_requests_remove(store, REQUEST_FILE, id);
    return store_commit(store, error);
}

static gboolean check_duplicate(const Report *issue, const Report *original, GError **error)
{
    if (!issue || !original || issue->kind != REPORT_ISSUE || original->kind != REPORT_ISSUE)
        return fail(error, ERROR_INPUT, "both must be stored issues");
    if (g_str_equal(issue->id, original->id) || g_strcmp0(original->duplicate_of, issue->id) == 0)
        return fail(error, ERROR_INPUT, "%s would be a duplicate of itself", issue->id);
    if (issue->closed_at)
        return fail(error, ERROR_INPUT, "%s is closed already", issue->id);
    return original->private <= issue->private ||
           fail(error, ERROR_INPUT, "%s is private, and %s is public", original->id, issue->id);
}

gboolean engine_request_closing_as_duplicate(Engine *engine, const char *id,
                                             const char *original_id, const char *by,
                                             GError **error)
{
    g_autoptr(Report) issue = store_head(engine->store, id);
    g_autoptr(Report) original = store_head(engine->store, original_id);
    if (!check_duplicate(issue, original, error))
        return FALSE;
    const Policy *tracker = engine_policy(engine, issue->source);
    if (!check_able(tracker, CM_CLOSE_AS_DUPLICATE, issue->project, error))
        return FALSE;
    store_begin(engine->store);
    outbox_withdraw(engine->store, issue->id, OUTBOX_CLOSE_AS_DUPLICATE);
    tracker_requests_put(engine->store, REQUEST_CLOSE, issue->id, original->id, by,
                         timestamp_now());
    action_offer(engine, tracker, &duplicate_action,
                 (OutboxItem){.subject = original->id,
                              .destination = issue->id,
                              .action = OUTBOX_CLOSE_AS_DUPLICATE});
    return store_commit(engine->store, error);
}

gboolean engine_withdraw_closing(Engine *engine, const char *id, const char *original,
                                 GError **error)
{
    g_autoptr(Report) issue = store_head(engine->store, id);
    const Policy *tracker = issue ? engine_policy(engine, issue->source) : NULL;
    if (!check_able(tracker, CM_REOPEN_ISSUE, issue ? issue->project : id, error))
        return FALSE;
    store_begin(engine->store);
    outbox_withdraw(engine->store, id, OUTBOX_CLOSE_AS_DUPLICATE);
    tracker_requests_remove(engine->store, REQUEST_CLOSE, id);
    action_offer(engine, tracker, &duplicate_action,
                 (OutboxItem){.subject = (char *)original,
                              .destination = issue->id,
                              .action = OUTBOX_CLOSE_AS_DUPLICATE,
                              .argument = REOPEN});
    return store_commit(engine->store, error);
}

static gboolean plan_closing(Engine *engine, G_GNUC_UNUSED const Policy *policy, Dispatch *dispatch)
{
    g_autoptr(Report) issue = store_head(engine->store, dispatch->item->destination);
    g_autoptr(Report) original = store_head(engine->store, dispatch->item->subject);
    gboolean reopens = g_strcmp0(dispatch->item->argument, REOPEN) == 0;
    if (reopens ? !issue : !check_duplicate(issue, original, NULL))
        return FALSE;
    dispatch->action.type = reopens ? CM_REOPEN_ISSUE : CM_CLOSE_AS_DUPLICATE;
    dispatch->action.url = dispatch_keep(dispatch, g_strdup(issue->url));
    dispatch->action.duplicate_of = dispatch->item->subject;
    return TRUE;
}

const ActionKind duplicate_action = {plan_closing, NULL};
