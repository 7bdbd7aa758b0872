#include "train/validate.h"

#include <math.h>

#include "train/fit.h"

enum { FOLDS = 3, STRETCHES = 12, TOP = 3 };

/* What an answer that is not among the candidates counts as. */
#define LEAST_PROBABILITY 2e-4

typedef struct {
    float probability;
    gboolean right;
    guint history;
} Guess;

static guint fold_of(const Question *question)
{
    return (guint)(question->position * STRETCHES) % FOLDS;
}

static Guess judge(const Network *network, const Lesson *lesson, const Question *question,
                   Validation *validation)
{
    g_autofree float *shares = g_new(float, question->count + 1);
    for (guint i = 0; i < question->count; i++)
        shares[i] = network_score(network, lesson_row(lesson, question->first + i), lesson->width);
    scores_to_probabilities(shares, question->count);
    float right = 0;
    float none = 1;
    float best_right = 0;
    for (guint i = 0; i < question->count; i++) {
        none -= shares[i];
        if (lesson_is_right(lesson, question->first + i)) {
            right += shares[i];
            best_right = MAX(best_right, shares[i]);
        }
    }
    guint above = 0;
    float best = 0;
    for (guint i = 0; i < question->count; i++) {
        above += shares[i] > best_right;
        best = MAX(best, shares[i]);
    }
    validation->answerable += question->answerable;
    validation->first += right > 0 && above == 0;
    validation->top += right > 0 && above < TOP;
    validation->listed += right > 0;
    validation->loss -= log(MAX(question->answerable ? right : none, LEAST_PROBABILITY));
    return (Guess){best, right > 0 && above == 0, question->history};
}

static int compare_guesses(const void *first, const void *second)
{
    float difference = ((const Guess *)second)->probability - ((const Guess *)first)->probability;
    return (difference > 0) - (difference < 0);
}

static void finish(Validation *validation, const GArray *guesses, guint history)
{
    double seen = 0;
    double found = 0;
    for (guint i = 0; i < guesses->len; i++) {
        const Guess *guess = &g_array_index(guesses, Guess, i);
        if (guess->history != history)
            continue;
        seen++;
        if (guess->right)
            validation->average_precision += ++found / seen;
    }
    double *sums[] = {&validation->first, &validation->top, &validation->listed, &validation->loss,
                      &validation->average_precision};
    for (gsize i = 0; i < G_N_ELEMENTS(sums); i++)
        *sums[i] /= MAX(validation->answerable, 1);
}

void cross_validate(const Lesson *lesson, Validation *validations, guint histories)
{
    g_autoptr(GArray) guesses = g_array_new(FALSE, FALSE, sizeof(Guess));
    g_autoptr(Weights) weights = weights_new();
    Network *network = weights->networks;
    const Question *all = (const Question *)lesson->questions->data;
    for (guint fold = 0; fold < FOLDS; fold++) {
        g_autoptr(GArray) taught = g_array_new(FALSE, FALSE, sizeof(Question));
        for (guint i = 0; i < lesson->questions->len; i++)
            if (fold_of(&all[i]) != fold)
                g_array_append_val(taught, all[i]);
        fit_network(network, lesson, taught);
        for (guint i = 0; i < lesson->questions->len; i++) {
            if (fold_of(&all[i]) != fold)
                continue;
            Guess guess = judge(network, lesson, &all[i], &validations[all[i].history]);
            g_array_append_val(guesses, guess);
        }
    }
    g_array_sort(guesses, compare_guesses);
    for (guint history = 0; history < histories; history++)
        finish(&validations[history], guesses, history);
}
