#include "match/scoring/calibration.h"

#include <math.h>
#include <stdlib.h>

#include "match/suggestions/nominations.h"
#include "model/timestamp.h"

enum {
    /* Both lie within the rehearsals after an import, so that it fits the reports that a replay
       does. */
    WINDOW = 900,
    REFIT_EVERY = 16,
    NEWTON_STEPS = 5,
    /* With fewer links than this in all projects, a missing link says nothing about an answer. */
    LEAST_LINKS = 10,
    /* The share of reports that get a link is reckoned on this many, at least and at most. */
    LEAST_RATIONED = 100,
    MOST_RATIONED = 500,
};

G_STATIC_ASSERT(WINDOW + REFIT_EVERY <= MATCHER_REHEARSALS);

#define SHARE_WITH_LINKS 0.152F
#define DECIDING_TIME (2 * SECONDS_PER_DAY)
/* How hard a correction is held at none. */
#define SHIFT_STIFFNESS 3.0F
/* The ranker is not taught how often people link a report of the same failure. */
#define SAME_FAILURE_STIFFNESS 0.3F
#define STRETCH_STIFFNESS 25.0F
/* An answer counts this much of the next. */
#define FADING 0.997F

typedef struct {
    float log_odds;
    float right;
} Trial;

float log_odds_of(float probability)
{
    probability = CLAMP(probability, 1e-6F, 1 - 1e-4F);
    return logf(probability / (1 - probability));
}

static float corrected(Correction correction, float log_odds)
{
    return 1 / (1 + expf(-log_odds * (1 + correction.stretch) - correction.shift));
}

static void correct_all(Correction correction, float *probabilities, guint count)
{
    if (!count)
        return;
    float first = corrected(correction, log_odds_of(probabilities[0]));
    float scale = MIN((1 - first) / MAX(1 - probabilities[0], 1e-4F), first / probabilities[0]);
    probabilities[0] = first;
    for (guint i = 1; i < count; i++)
        probabilities[i] *= scale;
}

void calibrate(const Tracker *tracker, Task task, float *probabilities, guint count)
{
    correct_all(tracker->corrections[task], probabilities, count);
}

void calibrate_same_failure(const Tracker *tracker, float *probabilities, guint count)
{
    correct_all(tracker->same_failure_correction, probabilities, count);
}

void calibrate_reporter(const Tracker *tracker, float *probabilities, guint count, guint reporter)
{
    float before = probabilities[reporter];
    float after = corrected(tracker->reporter_correction, log_odds_of(before));
    for (guint i = 0; i < count; i++)
        probabilities[i] *= (1 - after) / MAX(1 - before, 1e-4F);
    probabilities[reporter] = after;
}

gboolean records_duplicates(const Matcher *matcher, const Tracker *tracker)
{
    return tracker->linked && matcher->totals.linked >= LEAST_LINKS;
}

void calibration_keep(Matcher *matcher, guint32 tracker, const Answer *answer)
{
    array_append(matcher->answers, answer, 1);
    list_append(matcher->lists, &tracker_at(matcher, tracker)->answers, matcher->answers->len - 1,
                LIST_DEPTH);
}

/* Logistic regression on trials, the newest first, by Newton's method with bounded steps. */
static Correction fit(const Trial *trials, guint count, float fading, float stiffness)
{
    Correction correction = {0};
    for (guint step = 0; count && step < NEWTON_STEPS; step++) {
        float by_shift = -stiffness * correction.shift;
        float by_stretch = -STRETCH_STIFFNESS * correction.stretch;
        float curve[3] = {stiffness, 0, STRETCH_STIFFNESS};
        float weight = 1;
        for (const Trial *trial = trials; trial < trials + count; trial++) {
            float probability = corrected(correction, trial->log_odds);
            float spread = weight * probability * (1 - probability);
            by_shift += weight * (trial->right - probability);
            by_stretch += weight * (trial->right - probability) * trial->log_odds;
            curve[0] += spread;
            curve[1] += spread * trial->log_odds;
            curve[2] += spread * trial->log_odds * trial->log_odds;
            weight *= fading;
        }
        float determinant = curve[0] * curve[2] - curve[1] * curve[1];
        float shift = (curve[2] * by_shift - curve[1] * by_stretch) / determinant;
        float stretch = (curve[0] * by_stretch - curve[1] * by_shift) / determinant;
        float damping = MAX(1, MAX(fabsf(shift), 4 * fabsf(stretch)));
        correction.shift += shift / damping;
        correction.stretch = MAX(correction.stretch + stretch / damping, -0.7F);
    }
    return correction;
}

static const Answer *answer_at(const Matcher *matcher, const Tracker *tracker, guint32 age)
{
    return &array_index(matcher->answers, Answer, recent_at(matcher, &tracker->answers, age));
}

static void refit_choices(const Matcher *matcher, Tracker *tracker, Task task)
{
    Trial trials[WINDOW];
    guint count = 0;
    for (guint32 age = 0; age < recent_count(&tracker->answers, WINDOW); age++) {
        const Answer *answer = answer_at(matcher, tracker, age);
        Chosen chosen = record_chosen(matcher, record_at(matcher, answer->record), task);
        if (chosen.count && answer->choices[task])
            trials[count++] =
                (Trial){answer->log_odds[task], (float)chosen_has(chosen, answer->choices[task])};
    }
    tracker->corrections[task] = fit(trials, count, FADING, SHIFT_STIFFNESS);
}

static void refit_reporter(const Matcher *matcher, Tracker *tracker)
{
    Trial trials[WINDOW];
    guint count = 0;
    for (guint32 age = 0; age < recent_count(&tracker->answers, WINDOW); age++) {
        const Answer *answer = answer_at(matcher, tracker, age);
        const Record *record = record_at(matcher, answer->record);
        Chosen chosen = record_chosen(matcher, record, TASK_ASSIGNEES);
        if (chosen.count && answer->reporter_log_odds != 0)
            trials[count++] =
                (Trial){answer->reporter_log_odds, (float)chosen_has(chosen, record->author)};
    }
    tracker->reporter_correction = fit(trials, count, FADING, SHIFT_STIFFNESS);
}

static void refit_duplicates(Matcher *matcher, Tracker *tracker, guint32 now)
{
    Trial trials[2][WINDOW];
    guint counts[2] = {0};
    guint32 linked = 0;
    for (guint32 age = 0; age < recent_count(&tracker->answers, WINDOW); age++) {
        const Answer *answer = answer_at(matcher, tracker, age);
        const Record *record = record_at(matcher, answer->record);
        gboolean is_decided = record->outcome || record->closed || !record->created ||
                              record->created + DECIDING_TIME <= now;
        if (!record->order || !is_decided || !answer->choices[TASK_DUPLICATES])
            continue;
        linked += record->group != 0;
        guint same = answer->same_failure != 0;
        trials[same][counts[same]++] =
            (Trial){answer->log_odds[TASK_DUPLICATES],
                    group_of(matcher, answer->record) ==
                        group_of(matcher, answer->choices[TASK_DUPLICATES])};
    }
    matcher->totals.linked += linked - tracker->linked;
    tracker->linked = linked;
    tracker->corrections[TASK_DUPLICATES] = fit(trials[FALSE], counts[FALSE], 1, SHIFT_STIFFNESS);
    tracker->same_failure_correction = fit(trials[TRUE], counts[TRUE], 1, SAME_FAILURE_STIFFNESS);
}

static int compare_descending(const void *first, const void *second)
{
    float difference = *(const float *)second - *(const float *)first;
    return (difference > 0) - (difference < 0);
}

static void ration_links(const Matcher *matcher, Tracker *tracker)
{
    float interests[MOST_RATIONED];
    guint count = recent_count(&tracker->answers, MOST_RATIONED);
    if (count < LEAST_RATIONED)
        return;
    for (guint32 age = 0; age < count; age++)
        interests[age] = answer_at(matcher, tracker, age)->interest;
    qsort(interests, count, sizeof *interests, compare_descending);
    tracker->least_interest = interests[(guint)((float)count * SHARE_WITH_LINKS)];
}

void calibration_update(Matcher *matcher, guint32 tracker, guint32 now)
{
    Tracker *own = tracker_at(matcher, tracker);
    if (own->filed % REFIT_EVERY)
        return;
    refit_choices(matcher, own, TASK_COMPONENTS);
    refit_choices(matcher, own, TASK_ASSIGNEES);
    refit_reporter(matcher, own);
    nominations_refit(matcher, own);
    refit_duplicates(matcher, own, now);
    ration_links(matcher, own);
}
