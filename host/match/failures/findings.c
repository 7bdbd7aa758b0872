#include "match/failures/findings.h"

#include "match/duplicates/verdict.h"
#include "match/failures/blame.h"
#include "match/failures/issues.h"
#include "match/failures/joining.h"
#include "match/failures/pattern.h"
#include "match/failures/standing.h"
#include "match/index/index.h"
#include "match/judge/judge.h"
#include "match/scoring/calibration.h"
#include "model/reason.h"

guint32 failure_for(const Matcher *matcher, guint32 record, const HashedSignature *signature,
                    ReportKind kind)
{
    const Catalogue *catalogue = &matcher->catalogue;
    guint32 held = occurrence_in(matcher, record, signature->fingerprint);
    if (held)
        return failure_of_occurrence(catalogue, held);
    return failure_of_cluster(catalogue, cluster_to_join(matcher, signature, kind));
}

static Failure *unseen_failure(const Signature *signature)
{
    Failure *failure = failure_new();
    failure->class = signature->class;
    failure->generic = signature->generic;
    return failure;
}

/* An author is told the rate that the failure had without them. */
static void leave_out_own_run(Failure *failure, const Run *run)
{
    gboolean counted = run->line && !run->fork && failure->failed_runs > 0;
    failure->runs -= counted;
    failure->failed_runs -= counted;
}

static Failure *finding(const Matcher *matcher, guint32 number, const Triage *triage,
                        const Report *report, const Signature *signature)
{
    const Catalogue *catalogue = &matcher->catalogue;
    guint32 record = registry_find(&matcher->records, report->id);
    Failure *failure =
        number ? failure_standing(matcher, number, record) : unseen_failure(signature);
    failure->fingerprint = g_strdup(signature->fingerprint);
    failure->summary = g_strdup(signature->summary);
    if (failure->state == STATE_FIXED &&
        fix_in_report(matcher, registry_find(&matcher->records, failure->issue), report,
                      triage->signatures) == FIX_INCLUDED)
        failure->state = STATE_REGRESSED;
    if (report->kind == REPORT_BUILD && report->pull_request) {
        failure->blame = blame_of(matcher, report, signature);
        leave_out_own_run(failure, run_of_record(catalogue, record));
        failure->clean_runs =
            (int)line_clean_runs(catalogue, run_of_record(catalogue, record)->line, number);
    }
    return failure;
}

static Match *move_to_front(Triage *triage, const char *id)
{
    guint place = 0;
    while (place < triage->matches->len &&
           !g_str_equal(((Match *)triage->matches->pdata[place])->id, id))
        place++;
    if (place == triage->matches->len)
        triage_add_match(triage, id, 1);
    g_ptr_array_insert(triage->matches, 0, g_ptr_array_steal_index(triage->matches, place));
    g_ptr_array_set_size(triage->matches, (int)MIN(triage->matches->len, TRIAGE_MAX_MATCHES));
    return triage->matches->pdata[0];
}

/* To the issue's own occurrence of the failure, or 0 if it has none. */
static float likeness_to_issue(const Matcher *matcher, guint32 issue, guint32 failure,
                               const HashedSignature *signature)
{
    const Catalogue *catalogue = &matcher->catalogue;
    float best = 0;
    for (guint32 each = entry_of(catalogue, issue).occurrences; each;
         each = occurrence_at(catalogue, each)->next)
        if (failure_of_occurrence(catalogue, each) == failure)
            best = MAX(
                best, judge_same(matcher, signature,
                                 signature_at(matcher, occurrence_at(catalogue, each)->signature)));
    return best;
}

/* A build's issue may be later than the build, or hold no trace, so the ranker may not offer it. */
static void lead_with_issue(const Matcher *matcher, Triage *triage, guint32 failure,
                            const HashedSignature *signature)
{
    const Failure *standing = triage->failures->pdata[0];
    if (!standing->issue)
        return;
    guint32 issue = registry_find(&matcher->records, standing->issue);
    Match *match = move_to_front(triage, standing->issue);
    if (match->same_failure && match->verdict == VERDICT_DUPLICATE)
        return;
    match->verdict = VERDICT_DUPLICATE;
    match->same_failure = TRUE;
    float likeness = likeness_to_issue(matcher, issue, failure, signature);
    match->probability = match->same_probability = likeness > 0 ? likeness : 1;
    if (likeness == 0)
        g_ptr_array_add(match->reasons, reason_new("it is the issue on record for this failure"));
}

/* Whether an issue shows a triage's failure only in what others have pasted on it. That does
 * not cover a build. */
static gboolean only_quotes(const Matcher *matcher, guint32 issue, const Triage *triage)
{
    const Catalogue *catalogue = &matcher->catalogue;
    gboolean quotes = FALSE;
    for (guint32 each = entry_of(catalogue, issue).occurrences; each;
         each = occurrence_at(catalogue, each)->next) {
        const char *id = failure_id(matcher, failure_of_occurrence(catalogue, each));
        for (guint i = 0; i < triage->failures->len; i++) {
            const Failure *failure = triage->failures->pdata[i];
            if (g_strcmp0(failure->id, id) != 0)
                continue;
            if (occurrence_at(catalogue, each)->issue ||
                g_strcmp0(failure->issue, record_id(matcher, issue)) == 0)
                return FALSE;
            quotes = TRUE;
        }
    }
    return quotes;
}

/* A closed issue is no duplicate for its failure alone: that may be back, or be a new bug. */
static void weigh_fixes(const Matcher *matcher, Triage *triage, const Report *report)
{
    const Tracker *tracker =
        tracker_at(matcher, registry_find(&matcher->trackers, report->project));
    for (guint i = 0; i < triage->matches->len; i++) {
        Match *match = triage->matches->pdata[i];
        guint32 issue = registry_find(&matcher->records, match->id);
        if (!match->same_failure || match->verdict != VERDICT_DUPLICATE)
            continue;
        FixPresence fix = fix_in_report(matcher, issue, report, triage->signatures);
        gboolean by_words = report->kind == REPORT_ISSUE && records_duplicates(matcher, tracker) &&
                            match->link_probability >= LIKELY_DUPLICATE;
        gboolean in_doubt =
            record_at(matcher, issue)->closed
                ? fix == FIX_UNKNOWN
                : report->kind == REPORT_BUILD && only_quotes(matcher, issue, triage);
        if (fix == FIX_INCLUDED || (in_doubt && !by_words))
            match->verdict = VERDICT_RELATED;
    }
}

static void lead_with_confirmed(const Matcher *matcher, Triage *triage, const Report *report)
{
    for (guint i = 0; !triage->as_filed && i < report->decisions->len; i++) {
        const Decision *decision = report->decisions->pdata[i];
        const Record *other =
            record_at(matcher, registry_find(&matcher->records, decision->target));
        if (decision->type != DECISION_SAME || !other->order)
            continue;
        Match *match = move_to_front(triage, decision->target);
        match->verdict = other->kind == REPORT_ISSUE ? VERDICT_DUPLICATE : VERDICT_RELATED;
        match->same_failure = TRUE;
        match->probability = match->same_probability = 1;
        g_ptr_array_insert(match->reasons, 0,
                           decision->by ? reason_new("confirmed by %q", decision->by)
                                        : reason_new("confirmed by a person"));
    }
}

void findings_fill(Matcher *matcher, Triage *triage, const Report *report)
{
    guint32 record = registry_find(&matcher->records, report->id);
    guint32 listed[MAX_REPORT_OCCURRENCES];
    guint count = 0;
    g_ptr_array_set_size(triage->failures, 0);
    for (guint i = 0; i < MIN(triage->signatures->len, failures_learned(report->kind)); i++) {
        const Signature *signature = triage->signatures->pdata[i];
        HashedSignature hashed = signature_indexed(matcher, signature_hashed(signature, report));
        guint32 number = failure_for(matcher, record, &hashed, report->kind);
        if (number && chosen_has((Chosen){listed, count}, number))
            continue;
        listed[count++] = number;
        g_ptr_array_add(triage->failures, finding(matcher, number, triage, report, signature));
        if (count == 1 && report->kind == REPORT_BUILD)
            lead_with_issue(matcher, triage, number, &hashed);
    }
    weigh_fixes(matcher, triage, report);
    lead_with_confirmed(matcher, triage, report);
}
