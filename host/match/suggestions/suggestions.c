#include "match/suggestions/suggestions.h"

#include "match/scoring/calibration.h"
#include "model/reason.h"

/* With fewer outcomes or changes than this, a project's habits cannot be known. */
enum { LEAST_HISTORY = 12 };

#define LIKELY_COMPONENT 0.66F
#define LIKELY_ASSIGNEE 0.44F
/* Where few reports get anyone, a name is seldom wanted. */
#define VERY_LIKELY_ASSIGNEE 0.66F
/* The probability that goes to a component named for the failure's subsystem. Too few histories
 * have both for the network to learn it. */
#define SUBSYSTEM_SHARE 0.45F

static void observe(const Ballot *ballot)
{
    const Matcher *matcher = ballot->query->matcher;
    const char *names[KEPT_CANDIDATES];
    const float *features[KEPT_CANDIDATES];
    for (guint i = 0; i < ballot->count; i++) {
        names[i] = query_name(ballot->query, ballot->task, ballot->candidates[i].name);
        features[i] = ballot->candidates[i].features;
    }
    matcher->observe(&(Ranking){ballot->task, ballot->count, names, features}, matcher->observer);
}

static gboolean names_subsystem(const Ballot *ballot, const Candidate *candidate)
{
    const Query *query = ballot->query;
    if (ballot->task != TASK_COMPONENTS || !query->failure_count || !query->failures->subsystem)
        return FALSE;
    return component_at(query->matcher, candidate->name)->words[0] == query->failures->subsystem;
}

/* Labels with the same last word split the share as the network would. */
static void favour_subsystem(const Ballot *ballot, float *probabilities)
{
    float named = 0;
    for (guint i = 0; i < ballot->count; i++)
        named += names_subsystem(ballot, &ballot->candidates[i]) ? probabilities[i] : 0;
    for (guint i = 0; named > 0 && i < ballot->count; i++)
        probabilities[i] *=
            1 - SUBSYSTEM_SHARE +
            (names_subsystem(ballot, &ballot->candidates[i]) ? SUBSYSTEM_SHARE / named : 0);
}

static void weigh_reporter(const Ballot *ballot, float *probabilities, Answer *answer)
{
    const Tracker *tracker = tracker_at(ballot->query->matcher, ballot->query->tracker);
    for (guint i = 0; i < ballot->count; i++) {
        if (ballot->candidates[i].features[CHOICE_is_reporter] > 0) {
            answer->reporter_log_odds = log_odds_of(probabilities[i]);
            calibrate_reporter(tracker, probabilities, ballot->count, i);
        }
    }
}

/* The first reason cites up to two reports, and a later one only one. */
static void add_citation(GPtrArray *reasons, const Matcher *matcher, const char *words,
                         const Witnesses *witnesses)
{
    const char *first = record_id(matcher, witnesses->records[0]);
    const char *second = record_id(matcher, reasons->len ? 0 : witnesses->records[1]);
    if (*first)
        g_ptr_array_add(reasons,
                        reason_new(*second ? "%s %r and %r" : "%s %r", words, first, second));
}

static void add_reference(GPtrArray *reasons, const Matcher *matcher, const char *words,
                          const Candidate *candidate)
{
    Chosen cited = {candidate->chosen_for.records, G_N_ELEMENTS(candidate->chosen_for.records)};
    if (candidate->referenced && !chosen_has(cited, candidate->referenced))
        g_ptr_array_add(reasons, reason_new("%s %r, which this report names", words,
                                            record_id(matcher, candidate->referenced)));
}

static gboolean is_usual(const Ballot *ballot, const Candidate *candidate)
{
    return candidate->among_recent > MAX(ballot->recent / 5, 1);
}

static void explain_component(const Ballot *ballot, const Candidate *candidate, GPtrArray *reasons)
{
    const Matcher *matcher = ballot->query->matcher;
    if (names_subsystem(ballot, candidate))
        g_ptr_array_add(reasons, reason_new("the failure is in that subsystem"));
    const char *closest = record_id(matcher, candidate->chosen_for.records[0]);
    if (candidate->among_closest <= 2)
        add_citation(reasons, matcher, "as on the similar", &candidate->chosen_for);
    else if (candidate->among_closest == ballot->closest)
        g_ptr_array_add(reasons, reason_new("as on the %d closest reports, such as %r",
                                            ballot->closest, closest));
    else
        g_ptr_array_add(reasons, reason_new("as on %d of the %d closest reports, such as %r",
                                            candidate->among_closest, ballot->closest, closest));
    add_reference(reasons, matcher, "as on", candidate);
    if (!reasons->len && candidate->features[CHOICE_name_in_title] > 0.7F)
        g_ptr_array_add(reasons, reason_new("the title names it"));
    if (!reasons->len && candidate->reporters_report)
        g_ptr_array_add(reasons, reason_new("as on this reporter's earlier %r",
                                            record_id(matcher, candidate->reporters_report)));
    if (!reasons->len && is_usual(ballot, candidate))
        g_ptr_array_add(reasons, reason_new("as on %d of the last %d labelled reports",
                                            candidate->among_recent, ballot->recent));
}

static gboolean were_fixed(const Matcher *matcher, const Witnesses *witnesses)
{
    for (gsize i = 0; i < G_N_ELEMENTS(witnesses->records) && witnesses->records[i]; i++) {
        const Record *record = record_at(matcher, witnesses->records[i]);
        if (!record->closed || record->resolution != RESOLVED_FIXED || record->original)
            return FALSE;
    }
    return TRUE;
}

static void explain_assignee(const Ballot *ballot, const Candidate *candidate, GPtrArray *reasons)
{
    const Matcher *matcher = ballot->query->matcher;
    add_citation(reasons, matcher,
                 were_fixed(matcher, &candidate->chosen_for) ? "fixed" : "was assigned the similar",
                 &candidate->chosen_for);
    add_citation(reasons, matcher, "changed related code in", &candidate->changes);
    add_reference(reasons, matcher, "worked on", candidate);
    if (candidate->features[CHOICE_name_in_text] > 0)
        g_ptr_array_add(reasons, reason_new("the report names them"));
    if (!reasons->len)
        add_citation(reasons, matcher, "commented on the similar", &candidate->comments);
    if (!reasons->len && is_usual(ballot, candidate))
        g_ptr_array_add(reasons, reason_new("took %d of the last %d assigned reports",
                                            candidate->among_recent, ballot->recent));
    if (candidate->features[CHOICE_is_reporter] > 0)
        g_ptr_array_add(reasons, reason_new("filed this report"));
}

/* That people take their own reports is no news; that the reporter is also whom others' similar
 * reports go to is. */
static gboolean is_worth_showing(const Ballot *ballot, const Candidate *candidate,
                                 const Suggestion *suggestion)
{
    const Tracker *tracker = tracker_at(ballot->query->matcher, ballot->query->tracker);
    guint history = tracker->outcomes[ballot->task].count;
    if (!suggestion->reasons->len || !history)
        return FALSE;
    if (ballot->task == TASK_COMPONENTS)
        return history >= LEAST_HISTORY && suggestion->probability >= LIKELY_COMPONENT;
    if (candidate->features[CHOICE_is_reporter] > 0 && !candidate->for_other_reporters)
        return FALSE;
    gboolean seldom_assigns = history < tracker->filed / 10;
    return history + tracker->changes.count >= LEAST_HISTORY &&
           suggestion->probability >= (seldom_assigns ? VERY_LIKELY_ASSIGNEE : LIKELY_ASSIGNEE);
}

static guint take_likeliest(float *probabilities, guint count, float *probability)
{
    guint best = 0;
    for (guint i = 1; i < count; i++)
        if (probabilities[i] > probabilities[best])
            best = i;
    *probability = probabilities[best];
    probabilities[best] = -1;
    return best;
}

void rank_suggestions(const Ballot *ballot, GPtrArray *suggestions, Answer *answer)
{
    const Matcher *matcher = ballot->query->matcher;
    Task task = ballot->task;
    if (matcher->observe)
        observe(ballot);
    float scores[KEPT_CANDIDATES];
    for (guint i = 0; i < ballot->count; i++)
        scores[i] = network_score(&matcher->weights->networks[task], ballot->candidates[i].features,
                                  CHOICE_FEATURE_COUNT);
    scores_to_probabilities(scores, ballot->count);
    favour_subsystem(ballot, scores);
    weigh_reporter(ballot, scores, answer);

    guint count = MIN(ballot->count, TRIAGE_MAX_SUGGESTIONS);
    const Candidate *best[TRIAGE_MAX_SUGGESTIONS];
    float probabilities[TRIAGE_MAX_SUGGESTIONS];
    for (guint i = 0; i < count; i++)
        best[i] = &ballot->candidates[take_likeliest(scores, ballot->count, &probabilities[i])];
    if (count) {
        answer->choices[task] = best[0]->name;
        answer->log_odds[task] = log_odds_of(probabilities[0]);
    }
    calibrate(tracker_at(matcher, ballot->query->tracker), task, probabilities, count);
    for (guint i = 0; i < count; i++) {
        Suggestion *suggestion = suggestions_add(
            suggestions, query_name(ballot->query, task, best[i]->name), probabilities[i]);
        (task == TASK_COMPONENTS ? explain_component : explain_assignee)(ballot, best[i],
                                                                         suggestion->reasons);
        suggestion->shown = is_worth_showing(ballot, best[i], suggestion);
    }
}
