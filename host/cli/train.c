#include <stdio.h>

#include "cli/commands.h"
#include "cli/replay_file.h"
#include "model/error.h"
#include "store/history_file.h"
#include "train/fit.h"
#include "train/fit_judge.h"
#include "train/validate.h"

/* With fewer answers or labelled pairs, a task keeps the weights that it has. */
enum { LEAST_ANSWERS = 100 };

typedef struct {
    gboolean first_half;
    gboolean validate;
    gboolean ablate;
    char *output;
    char **pairs;
    char **tasks;
} Settings;

static void settings_clear(Settings *settings)
{
    g_free(settings->output);
    g_strfreev(settings->pairs);
    g_strfreev(settings->tasks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Settings, settings_clear)

typedef struct {
    const Settings *settings;
    const Invocation *invocation;
    const Rules *rules;
    Weights *weights; /* the current ones, as each task replaces its own */
} Training;

static gboolean is_wanted(const Settings *settings, const char *task)
{
    return !settings->tasks || g_strv_contains((const char *const *)settings->tasks, task);
}

static gboolean check_tasks(const Settings *settings, GError **error)
{
    const char *known[] = {JUDGE_TASK, task_name(TASK_DUPLICATES), task_name(TASK_COMPONENTS),
                           task_name(TASK_ASSIGNEES), NULL};
    for (char **task = settings->tasks; task && *task; task++)
        if (!g_strv_contains(known, *task))
            return fail(error, ERROR_USAGE, "--task must be %s, %s, %s or %s", known[0], known[1],
                        known[2], known[3]);
    if (settings->tasks && is_wanted(settings, JUDGE_TASK) && !settings->pairs)
        return fail(error, ERROR_USAGE, "--task " JUDGE_TASK " needs --pairs");
    return TRUE;
}

static void print_judge_validation(const Labels *labels, const Invocation *invocation)
{
    for (guint i = 0; i < invocation->count; i++) {
        JudgeValidation found = validate_judge(labels, i);
        g_autofree char *name = g_path_get_basename(invocation->arguments[i]);
        if (found.pairs)
            printf(JUDGE_TASK "  precision %.3f  recall %.3f  calibration error %.3f  loss %.3f  "
                              "n %-6u %s\n",
                   (double)found.right / MAX(found.said, 1),
                   (double)found.right / MAX(found.same, 1), found.calibration_error, found.loss,
                   found.pairs, name);
    }
}

static gboolean train_judge(const Training *training, GError **error)
{
    g_autoptr(Labels) labels = labels_new();
    for (char **path = training->settings->pairs; *path; path++)
        if (!labels_read(labels, *path, error))
            return FALSE;
    for (; labels->history < training->invocation->count; labels->history++) {
        g_autoptr(Replay) replay = replay_new(training->weights, NULL, NULL, labels);
        replay_only_learn(replay, labels_preview);
        if (!replay_file(replay, training->rules, training->invocation->arguments[labels->history],
                         G_MAXUINT, error))
            return FALSE;
    }
    if (labels_found(labels) < LEAST_ANSWERS)
        return fail(error, ERROR_INPUT,
                    "too little data: the histories hold %u of the %u labelled pairs, with "
                    "\"old\" before \"new\", and training needs %d",
                    labels_found(labels), labels->pairs->len, LEAST_ANSWERS);
    if (training->settings->validate)
        print_judge_validation(labels, training->invocation);
    fit_judge(training->weights->judge, labels, NO_HISTORY);
    training->weights->has_judge = TRUE;
    return TRUE;
}

static gboolean count_reports(const char *path, guint *count, GError **error)
{
    g_autoptr(HistoryFile) file = history_file_open(path, error);
    if (!file)
        return FALSE;
    GError *failure = NULL;
    for (Report *report; (report = history_file_next(file, &failure)); report_unref(report))
        *count += report->kind != REPORT_CHANGE;
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

static gboolean study(Examples *examples, const Training *training, const char *path,
                      GError **error)
{
    gboolean first_half = training->settings->first_half;
    guint count = 0;
    if (first_half && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, ERROR_INPUT, "%s: --first-half needs a file that it can read twice",
                    path);
    if (first_half && !count_reports(path, &count, error))
        return FALSE;
    g_autoptr(Weights) blank = weights_new();
    weights_complete(blank, training->weights);
    g_autoptr(Replay) replay = replay_new(blank, NULL, examples_visit, examples);
    matcher_observe(replay_matcher(replay), examples_observe, examples);
    if (!replay_file(replay, training->rules, path, first_half ? count / 2 : G_MAXUINT, error))
        return FALSE;
    examples_end_history(examples);
    return TRUE;
}

static gboolean has_enough(const Lesson *lesson)
{
    guint answers = 0;
    for (guint i = 0; i < lesson->questions->len; i++)
        answers += g_array_index(lesson->questions, Question, i).answerable;
    return answers >= LEAST_ANSWERS;
}

static void print_validation(const Lesson *lesson, Task task, const char *without,
                             const Invocation *invocation)
{
    g_autofree Validation *validations = g_new0(Validation, invocation->count);
    cross_validate(lesson, validations, invocation->count);
    for (guint i = 0; i < invocation->count; i++) {
        const Validation *found = &validations[i];
        g_autofree char *name = g_path_get_basename(invocation->arguments[i]);
        if (found->answerable)
            printf("%-10s  first %.3f  top three %.3f  listed %.3f  precision %.3f  loss %.3f  "
                   "n %-6u %s%s%s\n",
                   task_name(task), found->first, found->top, found->listed,
                   found->average_precision, found->loss, found->answerable, name,
                   without ? "  without " : "", without ? without : "");
    }
    fflush(stdout);
}

static void print_ablations(Lesson *lesson, Task task, const Invocation *invocation)
{
    guint count = 0;
    const Feature *features = task_features(task, &count);
    g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Feature *feature = features; feature < features + count; feature++) {
        if (!g_hash_table_add(done, (void *)feature->group))
            continue;
        for (guint i = 0; i < count; i++)
            lesson->left_out[i] = g_str_equal(features[i].group, feature->group);
        print_validation(lesson, task, feature->group, invocation);
    }
}

static void fit_task(const Training *training, Task task, Lesson *lesson)
{
    if (!has_enough(lesson)) {
        fprintf(stderr,
                "crashmatch: fewer than %d reports have %s; those weights stay as they are\n",
                LEAST_ANSWERS, task_name(task));
    } else if (training->settings->validate) {
        print_validation(lesson, task, NULL, training->invocation);
        if (training->settings->ablate)
            print_ablations(lesson, task, training->invocation);
    } else {
        fit_network(&training->weights->networks[task], lesson, lesson->questions);
    }
}

/* `is_needed` makes it an error if no ranker has enough to learn from. */
static gboolean train_rankers(const Training *training, gboolean is_needed, GError **error)
{
    gboolean any = FALSE;
    for (Task task = 0; task < TASKS; task++)
        any |= is_wanted(training->settings, task_name(task));
    if (!any)
        return TRUE;
    g_autoptr(Examples) examples = examples_new();
    for (guint i = 0; i < training->invocation->count; i++)
        if (!study(examples, training, training->invocation->arguments[i], error))
            return FALSE;
    any = FALSE;
    for (Task task = 0; task < TASKS; task++)
        any |= has_enough(examples_lesson(examples, task));
    if (!any && is_needed)
        return fail(error, ERROR_INPUT,
                    "too little data: training needs %d reports with "
                    "components, assignees or an earlier duplicate",
                    LEAST_ANSWERS);
    for (Task task = 0; task < TASKS; task++)
        if (is_wanted(training->settings, task_name(task)))
            fit_task(training, task, examples_lesson(examples, task));
    return TRUE;
}

gboolean command_train(Invocation *invocation, GError **error)
{
    g_auto(Settings) settings = {0};
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &settings.output,
         "Write the weights here, not to standard output", "FILE"},
        {"pairs", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings.pairs,
         "Fit the judge of \"same failure\" to these labelled pairs", "FILE"},
        {"task", 0, 0, G_OPTION_ARG_STRING_ARRAY, &settings.tasks,
         "Fit this task, and keep the others' weights", "NAME"},
        {"first-half", 0, 0, G_OPTION_ARG_NONE, &settings.first_half,
         "Use the first half of each history, and keep the rest for testing", NULL},
        {"validate", 0, 0, G_OPTION_ARG_NONE, &settings.validate,
         "Print cross-validated accuracy in place of weights", NULL},
        {"ablate", 0, 0, G_OPTION_ARG_NONE, &settings.ablate,
         "Validate, and again without each group of features", NULL},
        {0},
    };
    if (!invocation_parse(invocation, options, 1, G_MAXUINT, error) ||
        !check_tasks(&settings, error))
        return FALSE;
    settings.validate |= settings.ablate;
    g_autoptr(Rules) rules = invocation_rules(invocation, error);
    g_autoptr(Weights) weights = rules ? invocation_weights(invocation, error) : NULL;
    if (!weights)
        return FALSE;
    Training training = {&settings, invocation, rules, weights};
    gboolean fits_judge = settings.pairs && is_wanted(&settings, JUDGE_TASK);
    if ((fits_judge && !train_judge(&training, error)) ||
        !train_rankers(&training, !fits_judge, error))
        return FALSE;
    if (settings.validate)
        return TRUE;
    g_autofree char *text = weights_to_text(weights);
    return settings.output ? g_file_set_contents(settings.output, text, -1, error)
                           : fputs(text, stdout) >= 0;
}
