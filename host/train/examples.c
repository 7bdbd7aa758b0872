#include "train/examples.h"

#include "match/remarks/statements.h"
#include "match/scoring/feature_list.h"
#include "model/text.h"

/* A history with fewer duplicates does not record them, and would teach that there are none. */
enum { LEAST_DUPLICATES = 10 };

/* Projects differ most in how they assign, so those weights must not lean on any one feature. */
#define ASSIGNEE_DROPOUT 0.1F

struct Examples {
    Lesson lessons[TASKS];
    guint history;

    /* Of the history being replayed. Its strings are interned, so pointers compare. */
    GStringChunk *strings;
    GPtrArray *names[TASKS]; /* of the rows that are not marked yet */
    guint first_question[TASKS];
    guint reports;
    GPtrArray *ids;      /* of its questions about duplicates */
    GHashTable *parents; /* joins duplicates */
};

Examples *examples_new(void)
{
    Examples *examples = g_new0(Examples, 1);
    for (Task task = 0; task < TASKS; task++) {
        Lesson *lesson = &examples->lessons[task];
        task_features(task, &lesson->width);
        lesson->questions = g_array_new(FALSE, FALSE, sizeof(Question));
        lesson->features = g_array_new(FALSE, FALSE, sizeof(float));
        lesson->right = g_array_new(FALSE, FALSE, 1);
        examples->names[task] = g_ptr_array_new();
    }
    examples->strings = g_string_chunk_new(1 << 16);
    examples->ids = g_ptr_array_new();
    examples->parents = g_hash_table_new(NULL, NULL);
    examples->lessons[TASK_ASSIGNEES].dropout = ASSIGNEE_DROPOUT;
    return examples;
}

void examples_free(Examples *examples)
{
    for (Task task = 0; task < TASKS; task++) {
        g_array_unref(examples->lessons[task].questions);
        g_array_unref(examples->lessons[task].features);
        g_array_unref(examples->lessons[task].right);
        g_ptr_array_unref(examples->names[task]);
    }
    g_string_chunk_free(examples->strings);
    g_ptr_array_unref(examples->ids);
    g_hash_table_unref(examples->parents);
    g_free(examples);
}

Lesson *examples_lesson(Examples *examples, Task task)
{
    return &examples->lessons[task];
}

static char *intern(Examples *examples, const char *text)
{
    return g_string_chunk_insert_const(examples->strings, text);
}

void examples_observe(const Ranking *ranking, void *pointer)
{
    Examples *examples = pointer;
    Lesson *lesson = &examples->lessons[ranking->task];
    for (guint i = 0; i < ranking->count; i++) {
        g_array_append_vals(lesson->features, ranking->features[i], lesson->width);
        g_ptr_array_add(examples->names[ranking->task], intern(examples, ranking->names[i]));
    }
}

/* Makes a question of the rows observed since the last, or drops them. */
static void close_question(Examples *examples, Task task, gboolean keep)
{
    Lesson *lesson = &examples->lessons[task];
    guint first = lesson->right->len;
    guint count = lesson->features->len / lesson->width - first;
    if (keep) {
        Question question = {first, count, examples->history, (float)examples->reports,
                             TRUE,  FALSE};
        g_array_append_val(lesson->questions, question);
        g_array_set_size(lesson->right, first + count);
        return;
    }
    g_array_set_size(lesson->features, first * lesson->width);
    g_ptr_array_set_size(examples->names[task], (int)(examples->names[task]->len - count));
}

static void *group_of(const Examples *examples, void *id)
{
    for (void *parent; (parent = g_hash_table_lookup(examples->parents, id));)
        id = parent;
    return id;
}

void examples_visit(Report *report, G_GNUC_UNUSED const Triage *triage, void *pointer)
{
    Examples *examples = pointer;
    const GPtrArray *chosen[CHOICE_TASKS] = {report->components, report->assignees};
    const GPtrArray *by_bot[CHOICE_TASKS] = {report->bot_components, report->bot_assignees};
    gboolean is_issue = report->kind == REPORT_ISSUE;
    for (Task task = 0; task < (Task)CHOICE_TASKS; task++) {
        close_question(examples, task, is_issue && chosen[task]->len && !by_bot[task]->len);
        GPtrArray *names = examples->names[task];
        GArray *right = examples->lessons[task].right;
        for (guint i = 0; i < names->len; i++)
            g_array_index(right, guint8, right->len - names->len + i) =
                names_contain(chosen[task], names->pdata[i]);
        g_ptr_array_set_size(names, 0);
    }
    close_question(examples, TASK_DUPLICATES, is_issue);
    if (is_issue)
        g_ptr_array_add(examples->ids, intern(examples, report->id));
    examples->reports++;
    g_autoptr(GPtrArray) originals = duplicates_by_people(report);
    for (guint i = 0; i < originals->len; i++) {
        void *own = group_of(examples, intern(examples, report->id));
        void *other = group_of(examples, intern(examples, originals->pdata[i]));
        if (own != other)
            g_hash_table_insert(examples->parents, own, other);
    }
}

/* People link few of the reports that show one failure, so a missing link is no evidence against
 * one. Such a report teaches only which they chose, if they chose any. Were it also to teach that
 * they chose, every twin would seem likelier than it is beside the other candidates. */
static void excuse_unlinked_twins(const Lesson *lesson, Question *question)
{
    gboolean is_linked = FALSE;
    for (guint row = question->first; row < question->first + question->count; row++) {
        is_linked |= lesson_is_right(lesson, row);
        question->only_orders |= lesson_row(lesson, row)[PAIR_same_failure] > 0;
    }
    if (question->only_orders && !is_linked)
        question->count = 0;
}

static void mark_duplicates(Examples *examples)
{
    Lesson *lesson = &examples->lessons[TASK_DUPLICATES];
    guint first = examples->first_question[TASK_DUPLICATES];
    const GPtrArray *names = examples->names[TASK_DUPLICATES];
    guint first_row = lesson->right->len - names->len;
    if (g_hash_table_size(examples->parents) < LEAST_DUPLICATES) {
        g_array_set_size(lesson->questions, first);
        g_array_set_size(lesson->right, first_row);
        g_array_set_size(lesson->features, first_row * lesson->width);
    }
    g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);
    for (guint i = first; i < lesson->questions->len; i++) {
        Question *question = &g_array_index(lesson->questions, Question, i);
        void *group = group_of(examples, examples->ids->pdata[i - first]);
        question->answerable = !g_hash_table_add(earlier, group);
        for (guint row = question->first; row < question->first + question->count; row++)
            g_array_index(lesson->right, guint8, row) =
                group_of(examples, names->pdata[row - first_row]) == group;
        excuse_unlinked_twins(lesson, question);
    }
}

void examples_end_history(Examples *examples)
{
    mark_duplicates(examples);
    for (Task task = 0; task < TASKS; task++) {
        GArray *questions = examples->lessons[task].questions;
        for (guint i = examples->first_question[task]; i < questions->len; i++)
            g_array_index(questions, Question, i).position /= (float)examples->reports;
        examples->first_question[task] = questions->len;
        g_ptr_array_set_size(examples->names[task], 0);
    }
    g_ptr_array_set_size(examples->ids, 0);
    g_hash_table_remove_all(examples->parents);
    examples->reports = 0;
    examples->history++;
}
