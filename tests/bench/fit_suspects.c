/* Fits the weights of match/suspects/ranking.c, and cross-validates them.
 *
 *     fit-suspects CONFIG_FOLDER HISTORY
 *
 * In HISTORY, a build's range is the earlier changes of its project, and it has the ids of those
 * that caused it in "expect": {"culprits": [...]}. */
#include <math.h>
#include <stdio.h>

#include "extract/extract.h"
#include "match/suspects/ranking.h"
#include "model/text.h"
#include "store/history_file.h"

enum { FOLDS = 5, STEPS = 400 };

#define LEARNING_RATE 0.1
#define SHRINKAGE 0.3
/* Each range is also asked without its culprit, as a quarter of all questions. */
#define INNOCENT_WEIGHT (1 / 3.0)

/* A way to ask about a range. */
static const struct {
    const char *name;
    guint bystanders;
    gboolean functions;
    double weight;
    guint lines; /* of the trace that are kept, or 0 for all */
} variants[] = {
    {"whole range", G_MAXUINT, TRUE, 1, 0},   {"files only", G_MAXUINT, FALSE, 0.5, 0},
    {"short trace", G_MAXUINT, TRUE, 0.5, 8}, {"six changes", 5, TRUE, 0.5, 0},
    {"two changes", 1, TRUE, 0.25, 0},
};

typedef struct {
    guint fold;
    guint variant;
    guint count;
    guint culprits; /* they are the last */
    Suspicion *suspicion;
} Question;

static void ask(GArray *questions, Question question, const Symptoms *symptoms,
                GPtrArray *const *sides, gboolean guilty)
{
    g_autoptr(GPtrArray) footprints = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
    guint bystanders = MIN(sides[0]->len, variants[question.variant].bystanders);
    question.culprits = guilty ? sides[1]->len : 0;
    for (guint i = 0; i < bystanders + question.culprits; i++) {
        Report change = *(Report *)(i < bystanders ? sides[0]->pdata[i * sides[0]->len / bystanders]
                                                   : sides[1]->pdata[i - bystanders]);
        if (!variants[question.variant].functions)
            change.functions = &(GPtrArray){0};
        g_ptr_array_add(footprints, footprint_new(&change));
        g_array_append_vals(changes, &(Change){.footprint = footprints->pdata[i]}, 1);
    }
    question.count = changes->len;
    question.suspicion = suspicions_gather(symptoms, changes);
    g_array_append_val(questions, question);
}

static Symptoms *symptoms_of_lines(const Rules *rules, const Report *build, guint lines)
{
    g_autoptr(Report) report = report_copy(build);
    for (char *at = report->body; lines && at && (at = strchr(at, '\n')); at++)
        if (--lines == 0)
            *at = '\0';
    extract_report(rules, NULL, report);
    return symptoms_of_report(report, report->signatures);
}

static void ask_about(GArray *questions, const Rules *rules, const Report *build, const char *line,
                      const GPtrArray *changes, guint fold)
{
    json_auto_t *json = json_loads(line, 0, NULL);
    const json_t *ids = json_object_get(json_object_get(json, "expect"), "culprits");
    g_autoptr(GPtrArray) bystanders = g_ptr_array_new();
    g_autoptr(GPtrArray) culprits = g_ptr_array_new();
    for (guint i = 0; i < changes->len; i++) {
        Report *change = changes->pdata[i];
        if (!g_str_equal(change->project, build->project))
            continue;
        gboolean guilty = FALSE;
        for (gsize j = 0; j < json_array_size(ids); j++)
            guilty |= g_strcmp0(json_string_value(json_array_get(ids, j)), change->id) == 0;
        g_ptr_array_add(guilty ? culprits : bystanders, change);
    }
    for (guint variant = 0; variant < G_N_ELEMENTS(variants); variant++) {
        g_autoptr(Symptoms) symptoms = symptoms_of_lines(rules, build, variants[variant].lines);
        for (int guilty = FALSE; guilty <= TRUE; guilty++)
            ask(questions, (Question){.fold = fold, .variant = variant}, symptoms,
                (GPtrArray *[]){bystanders, culprits}, guilty);
    }
}

static gboolean read_questions(GArray *questions, const Rules *rules, HistoryFile *file,
                               GError **error)
{
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func((GDestroyNotify)report_unref);
    for (guint builds = 0, number = 0;;) {
        g_autoptr(GString) line = history_file_next_line(file, &number, error);
        g_autoptr(Report) report = line ? history_file_parse(file, line, number, error) : NULL;
        if (!report)
            return !*error;
        if (report->kind == REPORT_CHANGE) {
            g_ptr_array_add(changes, g_steal_pointer(&report));
            continue;
        }
        ask_about(questions, rules, report, line->str, changes, builds++ % FOLDS);
    }
}

static void add_gradient(const Question *question, const double *weights, double *gradient)
{
    suspicions_weigh(question->suspicion, question->count, weights);
    guint first_culprit = question->count - question->culprits;
    double right = 0;
    for (guint i = first_culprit; i < question->count; i++)
        right += question->suspicion[i].probability;
    double weight = variants[question->variant].weight * (question->culprits ? 1 : INNOCENT_WEIGHT);
    for (guint i = 0; i < question->count; i++) {
        const Suspicion *suspicion = &question->suspicion[i];
        double truth = i >= first_culprit ? suspicion->probability / right : 0;
        for (guint feature = 0; feature < SUSPECT_FEATURES; feature++)
            gradient[feature] +=
                weight * (truth - suspicion->probability) * suspicion->features[feature];
    }
}

/* By Adam, on all but one fold. */
static void fit(const GArray *questions, guint held_out, double *weights)
{
    double momentum[SUSPECT_FEATURES] = {0};
    double variance[SUSPECT_FEATURES] = {0};
    for (guint step = 0; step < STEPS; step++) {
        double gradient[SUSPECT_FEATURES] = {0};
        for (guint i = 0; i < questions->len; i++)
            if (g_array_index(questions, Question, i).fold != held_out)
                add_gradient(&g_array_index(questions, Question, i), weights, gradient);
        for (guint i = 0; i < SUSPECT_FEATURES; i++) {
            double slope = gradient[i] - SHRINKAGE * weights[i];
            momentum[i] += 0.1 * (slope - momentum[i]);
            variance[i] += 0.05 * (slope * slope - variance[i]);
            weights[i] +=
                LEARNING_RATE * (STEPS - step) / STEPS * momentum[i] / (sqrt(variance[i]) + 1e-9);
        }
    }
}

typedef struct {
    double asked, first, in_three, shown, right, claimed;
} Figures;

static void score(const Question *question, Figures *figures)
{
    double highest[2] = {0};
    double culprit = 0;
    for (guint i = 0; i < question->count; i++) {
        double probability = question->suspicion[i].probability;
        highest[1] = MAX(highest[1], MIN(highest[0], probability));
        highest[0] = MAX(highest[0], probability);
        if (i >= question->count - question->culprits)
            culprit = MAX(culprit, probability);
    }
    guint ahead = 0;
    for (guint i = 0; i < question->count - question->culprits; i++)
        ahead += question->suspicion[i].probability >= culprit;
    gboolean shown = suspects_worth_showing(highest[0], highest[1]) > 0;
    figures->asked++;
    figures->first += ahead == 0;
    figures->in_three += ahead < 3;
    figures->shown += shown;
    figures->right += shown && ahead == 0;
    figures->claimed += shown ? highest[0] : 0;
}

static void cross_validate(const GArray *questions)
{
    Figures figures[G_N_ELEMENTS(variants)][2] = {0};
    for (guint fold = 0; fold < FOLDS; fold++) {
        double weights[SUSPECT_FEATURES] = {0};
        fit(questions, fold, weights);
        for (guint i = 0; i < questions->len; i++) {
            const Question *question = &g_array_index(questions, Question, i);
            if (question->fold != fold)
                continue;
            suspicions_weigh(question->suspicion, question->count, weights);
            score(question, &figures[question->variant][question->culprits > 0]);
        }
    }
    for (guint i = 0; i < G_N_ELEMENTS(variants); i++) {
        Figures with = figures[i][1];
        Figures without = figures[i][0];
        double shown = with.shown + without.shown * INNOCENT_WEIGHT;
        printf("%-12s first %.2f  in three %.2f  shown %.2f  right %.2f  "
               "shown with no culprit %.2f  both kinds: claimed %.2f, right %.2f\n",
               variants[i].name, with.first / with.asked, with.in_three / with.asked,
               with.shown / with.asked, with.right / with.shown, without.shown / without.asked,
               (with.claimed + without.claimed * INNOCENT_WEIGHT) / shown, with.right / shown);
    }
}

static void question_clear(void *question)
{
    g_free(((Question *)question)->suspicion);
}

int main(int count, char **words)
{
    if (count != 3) {
        fputs("Usage: fit-suspects CONFIG_FOLDER HISTORY\n", stderr);
        return 2;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) questions = g_array_new(FALSE, FALSE, sizeof(Question));
    g_array_set_clear_func(questions, question_clear);
    g_autoptr(Rules) rules = rules_load(words[1], (const char *[]){NULL}, &error);
    g_autoptr(HistoryFile) file = rules ? history_file_open(words[2], &error) : NULL;
    if (!file || !read_questions(questions, rules, file, &error)) {
        fprintf(stderr, "%s\n", error->message);
        return 1;
    }
    cross_validate(questions);
    double weights[SUSPECT_FEATURES] = {0};
    fit(questions, FOLDS, weights);
    for (guint i = 0; i < SUSPECT_FEATURES; i++)
        printf("%s%.2f", i ? ", " : "weights: {", weights[i]);
    puts("}");
    return 0;
}
