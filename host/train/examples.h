/* The rankings of replayed histories, each with the answers that people gave. */
#pragma once

#include "match/tuning.h"

/* One report's candidates for one task. */
typedef struct {
    guint first; /* row */
    guint count;
    guint history;
    float position;       /* in its history, from 0 to 1 */
    gboolean answerable;  /* people gave an answer, be it among the candidates or not */
    gboolean only_orders; /* it teaches which candidate is right, but not how often one is */
} Question;

typedef struct {
    guint width;
    gboolean left_out[MAX_FEATURES]; /* features that get no weight */
    float dropout;                   /* the share of features hidden from each question */
    GArray *questions;
    GArray *features; /* `width` floats a row */
    GArray *right;    /* a byte a row */
} Lesson;

typedef struct Examples Examples;

Examples *examples_new(void);
void examples_free(Examples *examples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Examples, examples_free)

/* A RankingObserver and a ReplayVisitor, whose context is the Examples. */
void examples_observe(const Ranking *ranking, void *examples);
void examples_visit(Report *report, const Triage *triage, void *examples);
void examples_end_history(Examples *examples);

Lesson *examples_lesson(Examples *examples, Task task);

static inline float *lesson_row(const Lesson *lesson, guint row)
{
    return &g_array_index(lesson->features, float, (gsize)row * lesson->width);
}

static inline gboolean lesson_is_right(const Lesson *lesson, guint row)
{
    return g_array_index(lesson->right, guint8, row);
}
