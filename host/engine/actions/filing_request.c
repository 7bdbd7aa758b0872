/* A person asks for a failure's issue, or takes that back. */
#include "engine/requests.h"

#include "engine/actions/actions.h"
#include "model/error.h"
#include "model/timestamp.h"
#include "store/failures.h"
#include "store/tracker_requests.h"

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
    if (!tracker_check_able(tracker, CM_CREATE_ISSUE, report->project, error))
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
