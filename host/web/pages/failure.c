#include "web/pages/pages.h"

#include "model/text.h"
#include "store/inbox.h"
#include "store/replies.h"
#include "store/trends.h"
#include "web/pages/parts.h"
#include "web/pages/stacks.h"

enum { MOST_OCCURRENCES = 50, MOST_NAMES = 8, MOST_ISSUES = 10 };

/* The report's signature with that fingerprint; or else, given `like`, the one most like it. */
static Signature *signature_in(Store *store, const char *id, const char *fingerprint,
                               const Signature *like)
{
    g_autoptr(Report) report = store_report(store, id, AUDIENCE_PRIVATE);
    g_autoptr(GPtrArray) signatures = report ? report_all_signatures(report) : g_ptr_array_new();
    const Signature *best = NULL;
    for (guint i = 0; i < signatures->len; i++) {
        const Signature *signature = signatures->pdata[i];
        if (g_str_equal(signature->fingerprint, fingerprint))
            return signature_copy(signature);
        if (like &&
            (!best || stacks_shared_frames(signature, like) > stacks_shared_frames(best, like)))
            best = signature;
    }
    return best ? signature_copy(best) : NULL;
}

static json_t *stack_of(Store *store, const char *id, const Signature *signature,
                        const Signature *other)
{
    return json_pack("{so? so so}", "report", inbox_heading(store, id), "summary",
                     part_text(signature ? signature->summary : NULL), "frames",
                     stacks_frames(signature, other));
}

static json_t *compare_stacks(Store *store, const char *fingerprint, const char *id,
                              const char *other_id)
{
    json_t *stacks = json_array();
    g_autoptr(Signature) own = signature_in(store, id, fingerprint, NULL);
    g_autoptr(Signature) other = own ? signature_in(store, other_id, fingerprint, own) : NULL;
    if (own)
        json_array_append_new(stacks, stack_of(store, id, own, other));
    gboolean paired = own && store_report_key(store, other_id);
    if (paired)
        json_array_append_new(stacks, stack_of(store, other_id, other, own));
    return json_pack("{so so so}", "stacks", stacks, "aligned", stacks_align(own, other), "with",
                     part_text(paired ? other_id : NULL));
}

/* What the report's triage linked, less the failure's own issues. */
static GPtrArray *related_reports(Store *store, const char *id, const GPtrArray *issues)
{
    GPtrArray *related = names_new();
    g_autoptr(Reply) reply = store_reply(store, id);
    g_autoptr(Triage) triage = reply->triage ? triage_deserialise(reply->triage) : NULL;
    for (guint i = 0; triage && i < triage->matches->len; i++) {
        const Match *match = triage->matches->pdata[i];
        if (match->verdict != VERDICT_NONE && !names_contain(issues, match->id))
            names_add(related, match->id);
    }
    return related;
}

static const char *first_other(const GPtrArray *ids, const char *id)
{
    for (guint i = 0; i < ids->len; i++)
        if (g_strcmp0(ids->pdata[i], id) != 0)
            return ids->pdata[i];
    return NULL;
}

/* Unless it is asked otherwise, the page compares the last report with the first. */
json_t *page_failure(const Visit *visit, G_GNUC_UNUSED GError **error)
{
    Store *store = visit->store;
    const char *fingerprint = visit_parameter(visit, "fingerprint");
    Period period = period_of(store);
    json_t *json = part_failure(store, fingerprint, period);
    if (!json)
        return NULL;
    g_autofree char *first = trends_first_report(store, fingerprint);
    g_autofree char *last = trends_last_report(store, fingerprint);
    const char *id = visit_parameter(visit, "report"), *other = visit_parameter(visit, "with");
    id = id ? id : last;
    g_autoptr(GPtrArray) issues = trends_issues(store, fingerprint, MOST_ISSUES);
    g_autoptr(GPtrArray) related = related_reports(store, id, issues);
    if (!other)
        other = g_strcmp0(first, id) != 0 ? first : first_other(issues, id);
    if (!other)
        other = first_other(related, id);
    json_object_update_new(
        json, json_pack("{so so so so so so so so}", "period", period_to_json(period), "by_project",
                        trends_breakdown(store, fingerprint, BY_PROJECT, MOST_NAMES), "by_platform",
                        trends_breakdown(store, fingerprint, BY_PLATFORM, MOST_NAMES), "by_machine",
                        trends_breakdown(store, fingerprint, BY_MACHINE, MOST_NAMES), "issues",
                        part_headings(store, issues), "related", part_headings(store, related),
                        "report", part_text(id), "occurrences",
                        trends_occurrences(store, fingerprint, MOST_OCCURRENCES)));
    json_object_update_new(json, compare_stacks(store, fingerprint, id, other));
    return json;
}
