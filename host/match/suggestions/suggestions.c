#include "match/suggestions/suggestions.h"

#include "match/scoring/calibration.h"
#include "match/suggestions/nominations.h"
#include "model/reason.h"

/* With fewer outcomes or changes than this, a project's habits cannot be known. */
enum { LEAST_HISTORY = 12 };

#define LIKELY_COMPONENT 0.66F
#define LIKELY_ASSIGNEE 0.44F
/* Where few reports get anyone, a name is seldom wanted. */
#define VERY_LIKELY_ASSIGNEE 0.66F

static void observe(const Shortlist *shortlist)
{
    const Matcher *matcher = shortlist->query->matcher;
    const char *names[KEPT_CANDIDATES];
    const float *features[KEPT_CANDIDATES];
    for (guint i = 0; i < shortlist->count; i++) {
        names[i] = query_name(shortlist->query, shortlist->task, shortlist->candidates[i].name);
        features[i] = shortlist->candidates[i].features;
    }
    matcher->observe(&(Ranking){shortlist->task, shortlist->count, names, features},
                     matcher->observer);
}

static void weigh_reporter(const Shortlist *shortlist, float *probabilities, Answer *answer)
{
    const Tracker *tracker = tracker_at(shortlist->query->matcher, shortlist->query->tracker);
    for (guint i = 0; i < shortlist->count; i++) {
        if (shortlist->candidates[i].features[CHOICE_is_reporter] > 0) {
            answer->reporter_log_odds = log_odds_of(probabilities[i]);
            calibrate_reporter(tracker, probabilities, shortlist->count, i);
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

static gboolean is_usual(const Shortlist *shortlist, const Candidate *candidate)
{
    return candidate->among_recent > MAX(shortlist->recent / 5, 1);
}

static char *code_reason(const Shortlist *shortlist, CodeWitness witness)
{
    static const char *const places[] = {
        [PLACE_FUNCTION] = "a function of this failure",
        [PLACE_FILE] = "a file of this failure",
        [PLACE_FOLDER] = "the folder of this failure",
    };
    const Matcher *matcher = shortlist->query->matcher;
    const char *id = record_id(matcher, witness.record);
    if (shortlist->task == TASK_ASSIGNEES)
        return reason_new("changed %s in %r", places[witness.kind], id);
    return reason_new(record_at(matcher, witness.record)->kind == REPORT_CHANGE
                          ? "the author of %r works on it, and changed %s"
                          : "as on %r, whose fix changed %s",
                      id, places[witness.kind]);
}

static void explain_component(const Shortlist *shortlist, const Candidate *candidate,
                              GPtrArray *reasons)
{
    const Matcher *matcher = shortlist->query->matcher;
    if (nomination_strength(shortlist, candidate, NOMINATED_BY_FORM) > 0)
        g_ptr_array_add(reasons, reason_new("the reporter chose it"));
    if (nomination_strength(shortlist, candidate, NOMINATED_BY_SUBSYSTEM) > 0)
        g_ptr_array_add(reasons, reason_new("the failure is in that subsystem"));
    if (nomination_strength(shortlist, candidate, NOMINATED_BY_FIXES) > 0)
        g_ptr_array_add(reasons, code_reason(shortlist, candidate->code_witness));
    const char *closest = record_id(matcher, candidate->chosen_for.records[0]);
    if (candidate->among_closest <= 2)
        add_citation(reasons, matcher, "as on the similar", &candidate->chosen_for);
    else if (candidate->among_closest == shortlist->closest)
        g_ptr_array_add(reasons, reason_new("as on the %d closest reports, such as %r",
                                            shortlist->closest, closest));
    else
        g_ptr_array_add(reasons, reason_new("as on %d of the %d closest reports, such as %r",
                                            candidate->among_closest, shortlist->closest, closest));
    add_reference(reasons, matcher, "as on", candidate);
    if (!reasons->len && candidate->features[CHOICE_name_in_title] > 0.7F)
        g_ptr_array_add(reasons, reason_new("the title names it"));
    if (!reasons->len && candidate->reporters_report)
        g_ptr_array_add(reasons, reason_new("as on this reporter's earlier %r",
                                            record_id(matcher, candidate->reporters_report)));
    if (!reasons->len && is_usual(shortlist, candidate))
        g_ptr_array_add(reasons, reason_new("as on %d of the last %d labelled reports",
                                            candidate->among_recent, shortlist->recent));
}

static gboolean were_fixed(const Matcher *matcher, const Witnesses *witnesses)
{
    for (gsize i = 0; i < G_N_ELEMENTS(witnesses->records) && witnesses->records[i]; i++) {
        if (!record_was_fixed(record_at(matcher, witnesses->records[i])))
            return FALSE;
    }
    return TRUE;
}

static void explain_assignee(const Shortlist *shortlist, const Candidate *candidate,
                             GPtrArray *reasons)
{
    const Matcher *matcher = shortlist->query->matcher;
    if (candidate->fixed_same)
        g_ptr_array_add(reasons, reason_new("fixed the same failure in %r",
                                            record_id(matcher, candidate->fixed_same)));
    else
        add_citation(reasons, matcher,
                     were_fixed(matcher, &candidate->chosen_for) ? "fixed"
                                                                 : "was assigned the similar",
                     &candidate->chosen_for);
    if (nomination_strength(shortlist, candidate, NOMINATED_AS_AUTHOR) > 0)
        g_ptr_array_add(reasons, code_reason(shortlist, candidate->code_witness));
    else
        add_citation(reasons, matcher, "changed related code in", &candidate->changes);
    add_reference(reasons, matcher, "worked on", candidate);
    if (candidate->features[CHOICE_name_in_text] > 0)
        g_ptr_array_add(reasons, reason_new("the report names them"));
    if (!reasons->len)
        add_citation(reasons, matcher, "commented on the similar", &candidate->comments);
    if (!reasons->len && is_usual(shortlist, candidate))
        g_ptr_array_add(reasons, reason_new("took %d of the last %d assigned reports",
                                            candidate->among_recent, shortlist->recent));
    if (candidate->features[CHOICE_is_reporter] > 0)
        g_ptr_array_add(reasons, reason_new("filed this report"));
}

/* That people take their own reports is no news; that the reporter is also whom others' similar
 * reports go to is. */
static gboolean is_worth_showing(const Shortlist *shortlist, const Candidate *candidate,
                                 const Suggestion *suggestion)
{
    const Tracker *tracker = tracker_at(shortlist->query->matcher, shortlist->query->tracker);
    guint history = tracker->outcomes[shortlist->task].count;
    if (!suggestion->reasons->len || !history)
        return FALSE;
    if (shortlist->task == TASK_COMPONENTS)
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

void rank_suggestions(const Shortlist *shortlist, GPtrArray *suggestions, Answer *answer)
{
    const Matcher *matcher = shortlist->query->matcher;
    Task task = shortlist->task;
    if (matcher->observe)
        observe(shortlist);
    float scores[KEPT_CANDIDATES];
    for (guint i = 0; i < shortlist->count; i++)
        scores[i] = network_score(&matcher->weights->networks[task],
                                  shortlist->candidates[i].features, CHOICE_FEATURE_COUNT);
    scores_to_probabilities(scores, shortlist->count);
    weigh_reporter(shortlist, scores, answer);
    answer->nominations[task] = nominate(shortlist, scores);

    guint count = MIN(shortlist->count, TRIAGE_MAX_SUGGESTIONS);
    const Candidate *best[TRIAGE_MAX_SUGGESTIONS];
    float probabilities[TRIAGE_MAX_SUGGESTIONS];
    for (guint i = 0; i < count; i++)
        best[i] =
            &shortlist->candidates[take_likeliest(scores, shortlist->count, &probabilities[i])];
    if (count) {
        answer->choices[task] = best[0]->name;
        answer->log_odds[task] = log_odds_of(probabilities[0]);
    }
    calibrate(tracker_at(matcher, shortlist->query->tracker), task, probabilities, count);
    for (guint i = 0; i < count; i++) {
        Suggestion *suggestion = suggestions_add(
            suggestions, query_name(shortlist->query, task, best[i]->name), probabilities[i]);
        (task == TASK_COMPONENTS ? explain_component : explain_assignee)(shortlist, best[i],
                                                                         suggestion->reasons);
        suggestion->unmeasured = !nomination_is_measured(
            tracker_at(matcher, shortlist->query->tracker), answer->nominations[task]);
        suggestion->shown = is_worth_showing(shortlist, best[i], suggestion);
    }
}
