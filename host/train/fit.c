/* Several small networks are trained side by side, by Adam, each to put the right candidates first
 * (or none, when none is right). Their mean is one wider network, and steadier than any of them. */
#include "train/fit.h"

#include <math.h>
#include <string.h>

enum {
    MEMBERS = 8,
    MEMBER_UNITS = HIDDEN_UNITS / MEMBERS,
    PASSES = 12,
    BATCH = 32,
    MAX_ROWS = 128,
    /* Questions with no right candidate are most; each pass takes one in this many. */
    UNANSWERED_SAMPLING = 3,
    SEED = 1,
};

#define LEARNING_RATE 0.004F
#define WEIGHT_DECAY 0.15F
/* Added to every score, it leaves no room for "none of them". */
#define CERTAIN_LOG_ODDS 40.0F
#define NEGLIGIBLE_ERROR 2e-4F

typedef struct {
    float hidden[MAX_FEATURES + 1][HIDDEN_UNITS]; /* the last feature is a constant 1 */
    float linear[MEMBERS][MAX_FEATURES + 1];
    float output[HIDDEN_UNITS];
} Parameters;

enum { PARAMETER_COUNT = sizeof(Parameters) / sizeof(float) };

typedef struct {
    const Lesson *lesson;
    GRand *random;
    float means[MAX_FEATURES];
    float scales[MAX_FEATURES];
    Parameters values;
    Parameters gradient;
    Parameters momentum;
    Parameters variance;
    guint steps;

    float gains[MAX_FEATURES]; /* 0 for a feature that this question goes without */
    float inputs[MAX_ROWS][MAX_FEATURES + 1];
    float units[MAX_ROWS][HIDDEN_UNITS];
    float errors[MEMBERS][MAX_ROWS];
} Fit;

/* A feature that never varies gets scale 0, and so no weight. */
static void measure_features(Fit *fit, const GArray *questions)
{
    double sums[MAX_FEATURES] = {0};
    double squares[MAX_FEATURES] = {0};
    guint rows = 0;
    for (guint i = 0; i < questions->len; i++) {
        const Question *question = &g_array_index(questions, Question, i);
        for (guint row = 0; row < question->count; row++, rows++) {
            const float *features = lesson_row(fit->lesson, question->first + row);
            for (guint feature = 0; feature < fit->lesson->width; feature++) {
                sums[feature] += features[feature];
                squares[feature] += (double)features[feature] * features[feature];
            }
        }
    }
    for (guint feature = 0; rows > 0 && feature < fit->lesson->width; feature++) {
        double mean = sums[feature] / rows;
        double variance = squares[feature] / rows - mean * mean;
        fit->means[feature] = (float)mean;
        gboolean is_used = variance > 1e-9 && !fit->lesson->left_out[feature];
        fit->scales[feature] = is_used ? (float)(1 / (sqrt(variance) + 0.05)) : 0;
    }
}

static void initialise(Fit *fit)
{
    for (guint unit = 0; unit < HIDDEN_UNITS; unit++) {
        for (guint feature = 0; feature <= fit->lesson->width; feature++)
            fit->values.hidden[feature][unit] =
                (float)g_rand_double_range(fit->random, -0.15, 0.15);
        fit->values.output[unit] = (float)g_rand_double_range(fit->random, -0.3, 0.3);
    }
}

VECTORISED static void forward(Fit *fit, const float *features, guint row)
{
    guint width = fit->lesson->width;
    float *inputs = fit->inputs[row];
    for (guint i = 0; i < width; i++)
        inputs[i] = (features[i] - fit->means[i]) * fit->scales[i] * fit->gains[i];
    inputs[width] = 1;
    const Parameters *values = &fit->values;
    network_activate(values->hidden, values->hidden[width], inputs, width, fit->units[row]);
    for (gsize member = 0; member < MEMBERS; member++)
        fit->errors[member][row] =
            dot_product(values->linear[member], inputs, width + 1) +
            dot_product(values->output + member * MEMBER_UNITS,
                        fit->units[row] + member * MEMBER_UNITS, MEMBER_UNITS);
}

/* The loss is minus the log of the probability that the right candidates have together. */
static void scores_to_errors(float *scores, const Lesson *lesson, const Question *question,
                             guint count)
{
    for (guint row = 0; question->only_orders && row < count; row++)
        scores[row] += CERTAIN_LOG_ODDS;
    scores_to_probabilities(scores, count);
    float right = 1e-30F;
    for (guint row = 0; row < count; row++)
        right += lesson_is_right(lesson, question->first + row) ? scores[row] : 0;
    for (guint row = 0; row < count; row++)
        scores[row] -= lesson_is_right(lesson, question->first + row) ? scores[row] / right : 0;
}

VECTORISED static void backward(Fit *fit, guint row, float weight)
{
    float errors[MEMBERS];
    float largest = 0;
    for (guint member = 0; member < MEMBERS; member++) {
        errors[member] = fit->errors[member][row] * weight;
        largest = MAX(largest, fabsf(fit->errors[member][row]));
    }
    if (largest < NEGLIGIBLE_ERROR)
        return;
    float unit_errors[HIDDEN_UNITS];
    for (guint unit = 0; unit < HIDDEN_UNITS; unit++) {
        float error = errors[unit / MEMBER_UNITS];
        fit->gradient.output[unit] += error * fit->units[row][unit];
        unit_errors[unit] = error * fit->values.output[unit] * (float)(fit->units[row][unit] > 0);
    }
    for (guint i = 0; i <= fit->lesson->width; i++) {
        float input = fit->inputs[row][i];
        for (guint unit = 0; unit < HIDDEN_UNITS; unit++)
            fit->gradient.hidden[i][unit] += unit_errors[unit] * input;
    }
    for (guint member = 0; member < MEMBERS; member++)
        for (guint i = 0; i <= fit->lesson->width; i++)
            fit->gradient.linear[member][i] += errors[member] * fit->inputs[row][i];
}

static void drop_features(Fit *fit)
{
    float dropout = fit->lesson->dropout;
    for (guint i = 0; i < fit->lesson->width; i++)
        fit->gains[i] = dropout > 0 && g_rand_double(fit->random) < dropout ? 0 : 1 / (1 - dropout);
}

static void study(Fit *fit, const Question *question, float weight)
{
    drop_features(fit);
    guint count = MIN(question->count, MAX_ROWS);
    for (guint row = 0; row < count; row++)
        forward(fit, lesson_row(fit->lesson, question->first + row), row);
    for (guint member = 0; member < MEMBERS; member++)
        scores_to_errors(fit->errors[member], fit->lesson, question, count);
    for (guint row = 0; row < count; row++)
        backward(fit, row, weight);
}

/* Only the hidden layer decays, so what the data does not settle is left to the linear path. */
static void take_step(Fit *fit, float rate)
{
    float *values = (float *)&fit->values;
    float *gradient = (float *)&fit->gradient;
    float *momentum = (float *)&fit->momentum;
    float *variance = (float *)&fit->variance;
    float unbias = 1 / (1 - powf(0.999F, (float)++fit->steps));
    for (guint i = 0; i < PARAMETER_COUNT; i++) {
        momentum[i] += 0.1F * (gradient[i] + 1e-15F - momentum[i]);
        variance[i] += 0.001F * (gradient[i] * gradient[i] + 1e-12F - variance[i]);
        values[i] -= rate * momentum[i] / (sqrtf(variance[i] * unbias) + 1e-6F);
        if (i < sizeof fit->values.hidden / sizeof(float))
            values[i] -= rate * WEIGHT_DECAY * values[i];
        gradient[i] = 0;
    }
}

/* A small history counts for more than its size, as the weights must suit any project. */
static float *weigh_histories(const GArray *questions)
{
    guint histories = g_array_index(questions, Question, questions->len - 1).history + 1;
    float *weights = g_new0(float, histories);
    for (guint i = 0; i < questions->len; i++)
        weights[g_array_index(questions, Question, i).history] +=
            (float)g_array_index(questions, Question, i).answerable;
    for (guint i = 0; i < histories; i++)
        weights[i] = sqrtf(1000 / (weights[i] + 100));
    return weights;
}

static void run_passes(Fit *fit, const GArray *questions)
{
    g_autofree float *weights = weigh_histories(questions);
    g_autoptr(GArray) order = g_array_copy((GArray *)questions);
    Question *shuffled = (Question *)order->data;
    guint studied = 0;
    for (guint pass = 0; pass < PASSES; pass++) {
        for (guint i = 0; i < order->len; i++) {
            guint other = g_rand_int_range(fit->random, (gint32)i, (gint32)order->len);
            Question question = shuffled[other];
            shuffled[other] = shuffled[i];
            shuffled[i] = question;
            if (!question.answerable && g_rand_int_range(fit->random, 0, UNANSWERED_SAMPLING))
                continue;
            study(fit, &question,
                  weights[question.history] * (question.answerable ? 1 : UNANSWERED_SAMPLING));
            float progress = ((float)pass + (float)i / (float)order->len) / PASSES;
            if (++studied % BATCH == 0)
                take_step(fit, 2 * LEARNING_RATE * (1 - progress));
        }
    }
}

/* Averages the members, and folds the features' means and scales into the weights. */
static void merge(const Fit *fit, Network *network)
{
    guint width = fit->lesson->width;
    for (guint unit = 0; unit < HIDDEN_UNITS; unit++) {
        network->output[unit] = fit->values.output[unit] / MEMBERS;
        network->bias[unit] = fit->values.hidden[width][unit];
        for (guint i = 0; i < width; i++) {
            network->hidden[i][unit] = fit->values.hidden[i][unit] * fit->scales[i];
            network->bias[unit] -= network->hidden[i][unit] * fit->means[i];
        }
    }
    for (guint member = 0; member < MEMBERS; member++) {
        network->offset += fit->values.linear[member][width] / MEMBERS;
        for (guint i = 0; i < width; i++) {
            float weight = fit->values.linear[member][i] * fit->scales[i] / MEMBERS;
            network->linear[i] += weight;
            network->offset -= weight * fit->means[i];
        }
    }
}

void fit_network(Network *network, const Lesson *lesson, const GArray *questions)
{
    *network = (Network){0};
    g_autofree Fit *fit = g_new0(Fit, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    fit->lesson = lesson;
    fit->random = random;
    measure_features(fit, questions);
    initialise(fit);
    run_passes(fit, questions);
    merge(fit, network);
}
