/* Completes a triage with its signatures, and with the reasons for each match that is shown. */
#include "match/duplicates/reasons.h"
#include "match/duplicates/verdict.h"
#include "match/failures/findings.h"
#include "match/judge/judge.h"
#include "match/suggestions/owners.h"
#include "match/suspects/suspects.h"
#include "model/reason.h"

static void explain_match(const Subject *subject, Match *match)
{
    const Query *query = subject->query;
    const Matcher *matcher = query->matcher;
    guint32 shown = registry_find(&matcher->records, match->id);
    guint32 witness = match->through ? registry_find(&matcher->records, match->through) : shown;
    if (!record_at(matcher, witness)->head || !record_at(matcher, shown)->head)
        return;
    Likeness likeness = likeness_of(query, witness);
    if (likeness.same >= OTHER_FAILURE && witness != shown) {
        Likeness direct = likeness_of(query, shown);
        if (direct.same >= MIN(likeness.same, SAME_FAILURE)) {
            likeness = direct;
            witness = shown;
        }
    }
    add_failure_reasons(subject, &likeness, match->reasons);
    if (match->same_failure && !match->reasons->len && !numbers_hold(&query->claims, shown))
        g_ptr_array_add(match->reasons, reason_new("it is on record for this failure"));
    gboolean named = numbers_reach(matcher, &query->references, shown);
    gboolean claimed = numbers_hold(&query->claims, shown);
    if (record_at(matcher, witness)->kind != REPORT_BUILD &&
        (match->reasons->len || !(named || claimed)))
        add_text_reasons(subject, record_at(matcher, witness), match->reasons);
    if (witness != shown && match->reasons->len) {
        g_autofree char *evidence = match->reasons->pdata[0];
        match->reasons->pdata[0] =
            reason_new("through its duplicate %r: %s", match->through, evidence);
        g_ptr_array_set_size(match->reasons, 1);
    }
    if (named)
        g_ptr_array_add(match->reasons, reason_new(numbers_hold(&query->references, shown)
                                                       ? "this report names it"
                                                       : "this report names a duplicate of it"));
    if (is_closed_for_query(query, shown))
        g_ptr_array_add(match->reasons, reason_new("it was closed as a duplicate of this report"));
    if (claimed)
        g_ptr_array_insert(match->reasons, 0, reason_new("its Known Issue block matches this log"));
}

static gboolean shows_a_match(const Triage *triage)
{
    for (guint i = 0; i < triage->matches->len; i++)
        if (((const Match *)triage->matches->pdata[i])->verdict)
            return TRUE;
    return FALSE;
}

void matcher_explain(Matcher *matcher, Triage *triage, const Report *report, gint64 now,
                     G_GNUC_UNUSED ReportLookup lookup, G_GNUC_UNUSED void *context)
{
    g_autoptr(GPtrArray) signatures = signatures_in_evidence(report, triage->as_filed);
    g_ptr_array_set_size(triage->signatures, 0);
    signatures_append_copies(triage->signatures, signatures);
    findings_fill(matcher, triage, report);
    suspects_find(matcher, triage, report);
    owners_apply(matcher, triage, report, now);
    if (!shows_a_match(triage))
        return;
    g_autoptr(GBytes) filing = payload_of_filing(report, triage->as_filed);
    Query query;
    query_init(&query, matcher, report->id, filing, report->created_at, now);
    for (guint i = 0; i < triage->matches->len; i++) {
        Match *match = triage->matches->pdata[i];
        if (match->verdict)
            explain_match(&(Subject){&query, report, signatures}, match);
    }
}
