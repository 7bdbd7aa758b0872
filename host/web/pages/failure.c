#include "web/pages/pages.h"

#include "model/text.h"
#include "model/timestamp.h"
#include "store/failures.h"
#include "store/inbox.h"
#include "store/replies.h"
#include "store/trends.h"
#include "web/pages/failure_list.h"
#include "web/pages/history.h"
#include "web/pages/paging.h"
#include "web/pages/parts.h"
#include "web/pages/stacks.h"
#include "web/search/named_reports.h"

enum { OCCURRENCES_PER_PAGE = 50, MOST_NAMES = 8, MOST_ISSUES = 10 };

/* A fingerprint may be in several failures: the chosen report's is meant, or else the commonest. */
static Failure *failure_asked_for(const Visit *visit)
{
    Store *store = visit->store;
    const char *fingerprint = visit_parameter(visit, "fingerprint");
    if (!fingerprint)
        return store_failure(store, AUDIENCE_PRIVATE, visit_parameter(visit, "id"));
    g_autofree char *id = trends_failure_in(store, visit_parameter(visit, "report"), fingerprint);
    if (!id)
        id = store_failure_of_fingerprint(store, AUDIENCE_PRIVATE, fingerprint);
    Failure *failure = id ? store_failure(store, AUDIENCE_PRIVATE, id) : NULL;
    if (failure) {
        g_free(failure->fingerprint);
        failure->fingerprint = g_strdup(fingerprint);
    }
    return failure;
}

/* The report's signature in the failure; or else the one most like `like`, which may be NULL. */
static Signature *signature_in(Store *store, const char *id, const char *failure,
                               const Signature *like)
{
    g_autofree char *fingerprint = trends_fingerprint_in(store, failure, id);
    g_autoptr(Report) report = store_report(store, id, AUDIENCE_PRIVATE);
    g_autoptr(GPtrArray) signatures = report ? report_all_signatures(report) : g_ptr_array_new();
    const Signature *best = NULL;
    for (guint i = 0; i < signatures->len; i++) {
        const Signature *signature = signatures->pdata[i];
        if (g_strcmp0(signature->fingerprint, fingerprint) == 0)
            return signature_copy(signature);
        if (!best || stacks_shared_frames(signature, like) > stacks_shared_frames(best, like))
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

static json_t *compare_stacks(Store *store, const char *failure, const char *id,
                              const char *other_id)
{
    g_autoptr(Signature) own = signature_in(store, id, failure, NULL);
    g_autoptr(Signature) other = signature_in(store, other_id, failure, own);
    json_t *stacks = json_array();
    if (id)
        json_array_append_new(stacks, stack_of(store, id, own, other));
    if (id && other_id)
        json_array_append_new(stacks, stack_of(store, other_id, other, own));
    g_autofree char *within = trends_fingerprint_in(store, failure, other_id);
    return json_pack("{so so sb so so}", "report", part_text(id), "with", part_text(other_id),
                     "with_is_occurrence", within != NULL, "stacks", stacks, "aligned",
                     stacks_align(own, other));
}

/* Its own issue comes first. */
static GPtrArray *issues_of(Store *store, const Failure *failure)
{
    GPtrArray *issues = names_new();
    if (failure->issue)
        names_add(issues, failure->issue);
    g_autoptr(GPtrArray) showing = trends_issues(store, failure->id, MOST_ISSUES + 1);
    for (guint i = 0; i < showing->len; i++)
        names_add(issues, showing->pdata[i]);
    return issues;
}

/* What the report's triage linked, outside the failure. */
static GPtrArray *related_reports(Store *store, const char *id, const Failure *failure)
{
    GPtrArray *related = names_new();
    g_autoptr(Reply) reply = store_reply(store, id);
    g_autoptr(Triage) triage = reply->triage ? triage_deserialise(reply->triage) : NULL;
    for (guint i = 0; triage && i < triage->matches->len; i++) {
        const Match *match = triage->matches->pdata[i];
        g_autofree char *within = trends_fingerprint_in(store, failure->id, match->id);
        if (match->verdict != VERDICT_NONE && !within && g_strcmp0(failure->issue, match->id) != 0)
            names_add(related, match->id);
    }
    return related;
}

static const char *first_other(Store *store, const GPtrArray *ids, const char *id)
{
    for (guint i = 0; i < ids->len; i++)
        if (g_strcmp0(ids->pdata[i], id) != 0 && store_report_key(store, ids->pdata[i]))
            return ids->pdata[i];
    return NULL;
}

static gboolean read_report_parameter(const Visit *visit, const char *name, char **id,
                                      GError **error)
{
    const char *text = visit_parameter(visit, name);
    *id = text ? only_report_named_by(visit->store, text, NULL, error) : NULL;
    return !text || *id;
}

/* Unless it is asked otherwise, the page compares the last report with the first. */
static void add_reports(json_t *json, const Visit *visit, const Failure *failure, GError **error)
{
    Store *store = visit->store;
    g_autofree char *id = NULL;
    g_autofree char *chosen = NULL;
    if (!read_report_parameter(visit, "report", &id, error) ||
        !read_report_parameter(visit, "with", &chosen, error))
        return;
    id = id ? id : trends_last_report(store, failure->id);
    g_autofree char *first = trends_first_report(store, failure->id);
    g_autoptr(GPtrArray) issues = issues_of(store, failure);
    g_autoptr(GPtrArray) related = related_reports(store, id, failure);
    const char *other = chosen;
    if (!other)
        other = g_strcmp0(first, id) != 0 ? first : first_other(store, issues, id);
    if (!other)
        other = first_other(store, related, id);
    json_object_update_new(json, compare_stacks(store, failure->id, id, other));
    gboolean more = part_cut(issues, MOST_ISSUES);
    json_object_update_new(json, json_pack("{so sb so}", "issues", part_headings(store, issues),
                                           "more_issues", more, "related",
                                           part_headings(store, related)));
}

static void add_breakdowns(json_t *json, const Visit *visit, const Failure *failure)
{
    static const char *const keys[] = {[BY_PROJECT] = "by_project",
                                       [BY_PLATFORM] = "by_platform",
                                       [BY_MACHINE] = "by_machine",
                                       [BY_JOB] = "by_job"};
    json_t *left_out = json_object();
    for (Breakdown by = 0; by < G_N_ELEMENTS(keys); by++) {
        json_t *rows = trends_breakdown(visit->store, failure->id,
                                        visit_parameter(visit, "project"), by, MOST_NAMES);
        const json_t *first = json_array_get(rows, 0);
        json_int_t names = json_integer_value(json_object_get(first, "names"));
        json_object_set_new(left_out, keys[by], json_integer(MAX(names - MOST_NAMES, 0)));
        /* A page does without one that says nothing. */
        if (!visit->wants_json && !json_is_string(json_object_get(first, "name")))
            json_array_clear(rows);
        json_object_set_new(json, keys[by], rows);
    }
    json_object_set_new(json, "left_out", left_out);
    if (failure->occurrences > BREAKDOWN_OCCURRENCES)
        json_object_set_new(json, "breakdown_limit", json_integer(BREAKDOWN_OCCURRENCES));
}

json_t *page_failure(const Visit *visit, GError **error)
{
    static const char *const parameters[] = {"project", "days", "to", NULL};
    g_autoptr(Failure) failure = failure_asked_for(visit);
    Period period;
    Paging paging;
    if (!failure || !paging_read(&paging, visit, "page", OCCURRENCES_PER_PAGE, error) ||
        !period_read(&period, visit, failure->last_seen, error))
        return NULL;
    json_t *json = failure_entry(visit, failure, period);
    /* Any failure is new in a period that was moved back to it. */
    if (!period.chosen && period.until <= timestamp_now())
        json_object_set_new(json, "trend", json_null());
    json_t *filter = visit_filter(visit, parameters);
    json_object_set_new(filter, "id", text_to_json(failure->id));
    json_object_update_new(
        json,
        json_pack(
            "{so so so so}", "filter", filter, "period", period_to_json(period), "occurrences",
            trends_occurrences(visit->store, failure->id, visit_parameter(visit, "project"),
                               paging_offset(paging), paging.size),
            "pages", paging_to_json(paging, json_integer_value(json_object_get(json, "total")))));
    json_object_set_new(json, "decisions",
                        history_of(visit->store, (DecisionFilter){.failure = failure->id}));
    json_object_set_new(json, "several", json_boolean(failure->occurrences > 1));
    add_breakdowns(json, visit, failure);
    add_reports(json, visit, failure, error);
    return json;
}
