#include "match/suggestions/nominations.h"

enum { ANSWERS_READ = 900, FITTING_STEPS = 8 };

/* How many outcomes a kind's first share counts as. */
#define PRIOR_TRIALS 5.0F
/* A candidate with less of the code's history is not nominated for it. */
#define LEAST_CODE_SHARE 0.4F

static const struct {
    Task task;
    float first_share;
} kinds[NOMINATION_KINDS] = {
    [NOMINATED_BY_FORM] = {TASK_COMPONENTS, 0.7F},
    [NOMINATED_BY_SUBSYSTEM] = {TASK_COMPONENTS, 0.45F},
    [NOMINATED_BY_FIXES] = {TASK_COMPONENTS, 0.5F},
    [NOMINATED_AS_FIXER] = {TASK_ASSIGNEES, 0.5F},
    [NOMINATED_AS_AUTHOR] = {TASK_ASSIGNEES, 0.5F},
};

/* Whether the form's answer has the words of the component's name, and few others. */
static float named_by_form(const Query *query, const Component *component)
{
    Chosen answer = {query->form_words, query->form_word_count};
    guint count = 0;
    for (; count < G_N_ELEMENTS(component->words) && component->words[count]; count++)
        if (!chosen_has(answer, component->words[count]))
            return 0;
    return count ? MIN(1, (float)(count + 3) / (float)(answer.count + 3)) : 0;
}

float nomination_strength(const Shortlist *shortlist, const Candidate *candidate,
                          NominationKind kind)
{
    const Query *query = shortlist->query;
    if (kinds[kind].task != shortlist->task)
        return 0;
    switch (kind) {
    case NOMINATED_BY_FORM:
        return named_by_form(query, component_at(query->matcher, candidate->name));
    case NOMINATED_BY_SUBSYSTEM:
        return (float)(query->failure_count && query->failures->subsystem &&
                       component_at(query->matcher, candidate->name)->words[0] ==
                           query->failures->subsystem);
    case NOMINATED_AS_FIXER:
        return candidate->same_failure;
    default:
        return candidate->code_share >= LEAST_CODE_SHARE ? candidate->code_share : 0;
    }
}

/* Of those that are pointed at equally, the likeliest. */
static guint find_nominee(const Shortlist *shortlist, const float *probabilities,
                          Nomination *nomination)
{
    guint best = 0;
    for (guint i = 0; i < shortlist->count; i++) {
        float strength =
            nomination_strength(shortlist, &shortlist->candidates[i], nomination->kind);
        if (strength > nomination->strength ||
            (strength == nomination->strength && probabilities[i] > probabilities[best])) {
            nomination->strength = strength;
            best = i;
        }
    }
    return best;
}

Nomination nominate(const Shortlist *shortlist, float *probabilities)
{
    const Tracker *tracker = tracker_at(shortlist->query->matcher, shortlist->query->tracker);
    for (NominationKind kind = 0; kind < NOMINATION_KINDS; kind++) {
        Nomination nomination = {.kind = kind};
        guint best = find_nominee(shortlist, probabilities, &nomination);
        if (nomination.strength == 0)
            continue;
        nomination.name = shortlist->candidates[best].name;
        nomination.probability = probabilities[best];
        NominationRecord record = tracker->nominations[kind];
        float share =
            (record.trials ? record.share : kinds[kind].first_share) * nomination.strength;
        for (guint i = 0; i < shortlist->count; i++)
            probabilities[i] *= 1 - share;
        probabilities[best] += share;
        return nomination;
    }
    return (Nomination){0};
}

gboolean nomination_is_measured(const Tracker *tracker, Nomination nomination)
{
    return !nomination.name || (float)tracker->nominations[nomination.kind].trials >= PRIOR_TRIALS;
}

/* By expectation and maximisation: of the nominees who were right, how many the nomination and not
 * the network accounts for. */
static float fit_share(const Nomination *right, guint count, float strengths, float first_share)
{
    float share = first_share;
    for (guint step = 0; step < FITTING_STEPS; step++) {
        float credit = first_share * PRIOR_TRIALS;
        for (guint i = 0; i < count; i++) {
            float moved = share * right[i].strength;
            credit += moved / (moved + (1 - moved) * right[i].probability);
        }
        share = MIN(credit / (strengths + PRIOR_TRIALS), 0.99F);
    }
    return share;
}

void nominations_refit(const Matcher *matcher, Tracker *tracker)
{
    for (NominationKind kind = 0; kind < NOMINATION_KINDS; kind++) {
        Nomination right[ANSWERS_READ];
        guint count = 0;
        guint trials = 0;
        float strengths = 0;
        Task task = kinds[kind].task;
        for (guint age = 0; age < recent_count(&tracker->answers, ANSWERS_READ); age++) {
            const Answer *answer =
                &array_index(matcher->answers, Answer, recent_at(matcher, &tracker->answers, age));
            Nomination nomination = answer->nominations[task];
            if (!nomination.name || nomination.kind != kind)
                continue;
            Chosen chosen = record_chosen(matcher, record_at(matcher, answer->record), task);
            trials += chosen.count != 0;
            strengths += chosen.count ? nomination.strength : 0;
            if (chosen_has(chosen, nomination.name))
                right[count++] = nomination;
        }
        tracker->nominations[kind] =
            (NominationRecord){fit_share(right, count, strengths, kinds[kind].first_share), trials};
    }
}
