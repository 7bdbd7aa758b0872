#include "match/suggestions/classifier.h"

#include <math.h>

#include "match/index/index.h"

/* A term has weights only for the classes that it has told apart, and only its strongest. */
enum { ROW_WORDS = 32, WEIGHT_OF_ONE = 1024, MAX_INPUTS = MAX_TERMS + 1, MAX_STEPS = 8 };

#define LEARNING_RATE 1.5F
#define SMALLEST_ERROR 0.03F

typedef struct {
    guint16 class;
    gint16 weight;
} Cell;

typedef struct {
    guint32 count;
    float squared_steps; /* the more a term has been corrected, the less it moves */
    Cell cells[];
} Row;

enum { HEAD_WORDS = sizeof(Row) / sizeof(guint32) };

typedef struct {
    guint32 key;
    guint32 row;
    float value;
} Input;

typedef struct {
    guint class;
    float error;
} Step;

static guint list_inputs(const Matcher *matcher, guint32 tracker, Task task, const guint32 *entries,
                         guint count, Input *inputs)
{
    float log_size = index_log_size(matcher);
    guint32 salt = tracker * CHOICE_TASKS + task;
    guint kept = 0;
    float length = 1;
    for (guint i = 0; i < count; i++) {
        const Term *term = term_at(matcher, entries[i] >> TERM_SHIFT);
        if (term->holders < 2 ||
            (entry_class(entries[i]) == TERM_PHRASE && !(entries[i] & MARK_TITLE)))
            continue;
        float value = entry_weight(entries[i]) * (term_rarity(term, log_size) + 3);
        length += value * value;
        inputs[kept] = (Input){hash_pair(salt, entries[i] >> TERM_SHIFT), 0, value};
        table_prefetch(matcher->classifier_rows, inputs[kept++].key);
    }
    length = sqrtf(length);
    inputs[kept++] = (Input){hash_pair(salt, 0), 0, length * 0.3F};
    for (guint i = 0; i < kept; i++) {
        inputs[i].value /= length;
        inputs[i].row = table_get(matcher->classifier_rows, inputs[i].key);
        const guint32 *row = pool_at(matcher->classifier, inputs[i].row);
        __builtin_prefetch(row);
        __builtin_prefetch(row + ROW_WORDS / 2);
    }
    return kept;
}

static void predict(const Matcher *matcher, const Input *inputs, guint count, guint classes,
                    float *scores, float *probabilities)
{
    for (guint class = 0; class < classes; class ++)
        scores[class] = 0;
    for (guint i = 0; i < count; i++) {
        if (!inputs[i].row)
            continue;
        const Row *row = pool_at(matcher->classifier, inputs[i].row);
        float value = inputs[i].value / WEIGHT_OF_ONE;
        /* Keys of two projects may collide. */
        for (const Cell *cell = row->cells; cell < row->cells + row->count; cell++)
            if (cell->class < classes)
                scores[cell->class] += value * (float)cell->weight;
    }
    for (guint class = 0; class < classes; class ++)
        probabilities[class] = scores[class];
    scores_to_probabilities(probabilities, classes);
}

void classifier_predict(const Matcher *matcher, guint32 tracker, Task task, const guint32 *entries,
                        guint count, float *scores, float *probabilities)
{
    guint classes = tracker_at(matcher, tracker)->classes[task].count;
    if (!classes)
        return;
    Input inputs[MAX_INPUTS];
    count = list_inputs(matcher, tracker, task, entries, count, inputs);
    predict(matcher, inputs, count, classes, scores, probabilities);
}

static Row *grow_row(Matcher *matcher, Input *input, guint32 words)
{
    input->row = pool_double(matcher->classifier, input->row, words);
    table_set(matcher->classifier_rows, input->key, input->row);
    return pool_at(matcher->classifier, input->row);
}

/* The class is at `place` or nowhere. Returns NULL if the row is full of weights stronger than
 * `change`. */
static Cell *find_cell(Matcher *matcher, Input *input, guint class, guint place, int change)
{
    Row *row = pool_at(matcher->classifier, input->row);
    if (place < row->count && row->cells[place].class == class)
        return &row->cells[place];
    guint32 words = row->count + HEAD_WORDS;
    Cell *cell = row->cells;
    if (words == ROW_WORDS) {
        for (guint i = 1; i < row->count; i++)
            if (ABS(row->cells[i].weight) < ABS(cell->weight))
                cell = &row->cells[i];
        if (ABS(cell->weight) > ABS(change))
            return NULL;
    } else {
        if ((words & (words - 1)) == 0)
            row = grow_row(matcher, input, words);
        cell = &row->cells[row->count++];
    }
    *cell = (Cell){class, 0};
    return cell;
}

static void update_row(Matcher *matcher, Input *input, const Step *steps, guint count, float size)
{
    input->row = table_get(matcher->classifier_rows, input->key);
    if (!input->row)
        *grow_row(matcher, input, 0) = (Row){0};
    Row *row = pool_at(matcher->classifier, input->row);
    row->squared_steps += size * input->value * input->value;
    float rate = LEARNING_RATE * WEIGHT_OF_ONE * input->value / sqrtf(row->squared_steps + 0.2F);
    guint8 places[MAX_CLASSES];
    for (guint i = 0; i < count; i++)
        places[steps[i].class] = 0;
    for (guint place = 0; place < row->count; place++)
        places[row->cells[place].class] = place;
    for (const Step *step = steps; step < steps + count; step++) {
        int change = (int)(rate * step->error);
        Cell *cell =
            change ? find_cell(matcher, input, step->class, places[step->class], change) : NULL;
        if (cell)
            cell->weight = (gint16)CLAMP(cell->weight + change, -G_MAXINT16, G_MAXINT16);
    }
}

/* The classes whose probability is furthest from the truth. */
static guint list_steps(const guint32 *names, guint classes, Chosen chosen,
                        const float *probabilities, Step *steps)
{
    guint count = 0;
    for (guint class = 0; class < classes; class ++) {
        float truth = chosen_has(chosen, names[class]) ? 1.0F / (float)chosen.count : 0;
        Step step = {class, truth - probabilities[class]};
        if (fabsf(step.error) < SMALLEST_ERROR)
            continue;
        guint at = count < MAX_STEPS ? count++ : MAX_STEPS;
        for (; at > 0 && fabsf(steps[at - 1].error) < fabsf(step.error); at--)
            steps[at] = steps[at - 1];
        steps[at] = step;
    }
    return count;
}

static Chosen classes_chosen(const Matcher *matcher, const Record *record, Task task, guint32 *both)
{
    Chosen chosen = record_chosen(matcher, record, task);
    if (task != TASK_ASSIGNEES || !chosen_has(chosen, record->author))
        return chosen;
    both[0] = CLASS_REPORTER;
    both[1] = record->author;
    return (Chosen){both, 2};
}

static void take_step(Matcher *matcher, const Record *record, Task task)
{
    const Passage *head = passage_at(matcher, record->head);
    if (!head)
        return;
    const List *classes = &tracker_at(matcher, record->project)->classes[task];
    Input inputs[MAX_INPUTS];
    guint count =
        list_inputs(matcher, record->project, task, head->entries, head->term_count, inputs);
    float scores[MAX_CLASSES];
    float probabilities[MAX_CLASSES];
    predict(matcher, inputs, count, classes->count, scores, probabilities);
    Step steps[MAX_STEPS + 1];
    guint step_count =
        list_steps(list_values(matcher->lists, classes), classes->count,
                   classes_chosen(matcher, record, task, (guint32[2]){0}), probabilities, steps);
    float size = 0;
    for (guint i = 0; i < step_count; i++)
        size += steps[i].error * steps[i].error;
    for (guint i = 0; step_count && i < count; i++)
        update_row(matcher, &inputs[i], steps, step_count, size);
}

void classifier_learn(Matcher *matcher, guint32 record, Task task)
{
    Tracker *tracker = tracker_at(matcher, record_at(matcher, record)->project);
    List *classes = &tracker->classes[task];
    Chosen chosen = classes_chosen(matcher, record_at(matcher, record), task, (guint32[2]){0});
    for (guint i = 0; i < chosen.count && classes->count < MAX_CLASSES; i++)
        if (!chosen_has((Chosen){list_values(matcher->lists, classes), classes->count},
                        chosen.names[i]))
            list_append(matcher->lists, classes, chosen.names[i], MAX_CLASSES);
    take_step(matcher, record_at(matcher, record), task);
}
