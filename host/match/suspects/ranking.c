/* A softmax over the changes and "none of them". A shared name counts by its nearness to the site,
 * and by how few of the range's changes share it. */
#include "match/suspects/ranking.h"

#include <math.h>
#include <string.h>

#include "model/reason.h"
#include "model/triage.h"

enum {
    /* Changes imagined beside the range's own, so that a name can be rare in a short range. */
    IMAGINED_CHANGES = 20,
    LARGE_CHANGE_FILES = 20,
    SWEEP_FILES = 100,
    SHORT_HASH = 7,
};

/* What is left of a file's worth if only its stem fits, or if it lies in another folder. */
#define NAMESAKE 0.5F
#define ELSEWHERE 0.2F

/* A word that is worth less is no reason to give. */
#define TELLING_WORD 0.3F

/* A failure that names less than this much code makes more of what it does name. */
#define FULL_EXTENT 8.0F

#define LIKELY 0.6
#define LIKELY_TOGETHER 0.8
#define LEAST_OF_TWO 0.25

/* As tests/bench/fit_suspects.c prints them. */
static const double fitted_weights[SUSPECT_FEATURES] = {-2.35, 0.74, 0.66, 1.16, 2.23, 0.56};

typedef struct {
    guint change;
    const Symptom *symptom;
    float strength;
} Hit;

static gboolean is_named(const Change *change, const char *name)
{
    return g_str_equal(change->id, name) ||
           (change->commit && strlen(name) >= SHORT_HASH && g_str_has_prefix(change->commit, name));
}

void changes_drop_reverted(GArray *changes)
{
    for (guint i = changes->len; i-- > 0;) {
        const char *target = g_array_index(changes, Change, i).reverts;
        for (guint older = i + 1; target && older < changes->len; older++) {
            if (!is_named(&g_array_index(changes, Change, older), target))
                continue;
            g_array_remove_index(changes, older);
            g_array_remove_index(changes, i);
            break;
        }
    }
}

static float file_likeness(FileKey named, FileKey changed)
{
    if (named.stem != changed.stem)
        return 0;
    return (named.extension && named.extension != changed.extension ? NAMESAKE : 1) *
           (named.folder && changed.folder && named.folder != changed.folder ? ELSEWHERE : 1);
}

static float closest_file(const Footprint *footprint, FileKey named)
{
    float closest = 0;
    for (guint i = 0; i < footprint->file_count; i++)
        closest = MAX(closest, file_likeness(named, footprint_files(footprint)[i]));
    return closest;
}

/* A sweep touches everything, and seldom what anything does. */
static float focus_of(const Footprint *footprint)
{
    float share = SWEEP_FILES / (float)MAX(footprint->size, SWEEP_FILES);
    return share * share;
}

static float strength_of(const Symptom *symptom, const Footprint *footprint)
{
    if (symptom->kind == SYMPTOM_FILE)
        return closest_file(footprint, symptom->file);
    /* A function of the same name in another file is another function, but a class need not be
     * in the file that is named for it. */
    if (symptom->kind == SYMPTOM_WORD || !symptom->file.stem || !footprint->size ||
        closest_file(footprint, symptom->file) >= NAMESAKE)
        return 1;
    return symptom->file.extension ? 0 : NAMESAKE;
}

/* `last_hit` has, for each symptom, one more than the last change that had it. */
static void add_hit(GArray *hits, guint *last_hit, guint change, const Footprint *footprint,
                    const Symptom *symptom)
{
    if (!symptom || last_hit[symptom->index] == change + 1)
        return;
    last_hit[symptom->index] = change + 1;
    Hit hit = {change, symptom, strength_of(symptom, footprint) * focus_of(footprint)};
    if (hit.strength > 0)
        g_array_append_val(hits, hit);
}

static GArray *find_hits(const Symptoms *symptoms, const GArray *changes)
{
    GArray *hits = g_array_new(FALSE, FALSE, sizeof(Hit));
    g_autofree guint *last_hit = g_new0(guint, symptoms->all->len + 1);
    for (guint change = 0; change < changes->len; change++) {
        const Footprint *print = g_array_index(changes, Change, change).footprint;
        for (guint i = 0; i < print->function_count; i++)
            add_hit(hits, last_hit, change, print,
                    symptoms_find(symptoms, SYMPTOM_FUNCTION, footprint_functions(print)[i]));
        for (guint i = 0; i < print->file_count; i++)
            add_hit(hits, last_hit, change, print,
                    symptoms_find(symptoms, SYMPTOM_FILE, footprint_files(print)[i].stem));
        for (guint i = 0; i < print->word_count; i++)
            add_hit(hits, last_hit, change, print,
                    symptoms_find(symptoms, SYMPTOM_WORD, footprint_words(print)[i]));
    }
    return hits;
}

typedef struct {
    float sums[SYMPTOM_KINDS];
    float best[SYMPTOM_KINDS];
    float unplaced; /* of the functions whose files the failure does not name */
} Worth;

static void describe(Suspicion *suspicion, const Symptoms *symptoms, const Footprint *footprint,
                     const Worth *worth)
{
    float *row = suspicion->features;
    const Symptom *file = suspicion->best[SYMPTOM_FILE];
    suspicion->has_file = file && file->file.extension && closest_file(footprint, file->file) == 1;
    gboolean has_stack = symptoms->crashed || symptoms->extent >= FULL_EXTENT / 3;
    row[SUSPECT_BIAS] = 1;
    row[SUSPECT_FUNCTIONS] = log1pf(worth->sums[SYMPTOM_FUNCTION]);
    row[footprint->function_count && has_stack ? SUSPECT_FILES : SUSPECT_FILES_ALONE] =
        log1pf(MAX(worth->sums[SYMPTOM_FILE], worth->unplaced));
    row[SUSPECT_WORDS] = worth->sums[SYMPTOM_WORD] / sqrtf(4 + (float)footprint->word_count);
    row[SUSPECT_SIZE] =
        log1pf((float)MIN(footprint->file_count, LARGE_CHANGE_FILES) * focus_of(footprint));
}

Suspicion *suspicions_gather(const Symptoms *symptoms, const GArray *changes)
{
    g_autoptr(GArray) found = find_hits(symptoms, changes);
    const Hit *hits = (const Hit *)found->data;
    g_autofree float *holders = g_new0(float, symptoms->all->len + 1);
    for (guint i = 0; i < found->len; i++)
        holders[hits[i].symptom->index] += hits[i].strength;
    Suspicion *suspicion = g_new0(Suspicion, changes->len + 1);
    g_autofree Worth *worths = g_new0(Worth, changes->len + 1);
    float emphasis = MAX(1, FULL_EXTENT / (1 + MAX(symptoms->extent, 1)));
    float count = (float)(changes->len + IMAGINED_CHANGES);
    for (guint i = 0; i < found->len; i++) {
        const Symptom *symptom = hits[i].symptom;
        float rarity = count / MAX(holders[symptom->index], 1);
        float value =
            hits[i].strength * symptom->weight *
            (symptom->kind == SYMPTOM_WORD ? logf(rarity) / logf(count) : rarity * emphasis);
        Worth *worth = &worths[hits[i].change];
        worth->sums[symptom->kind] += value;
        if (symptom->kind == SYMPTOM_FUNCTION && !symptom->file.extension)
            worth->unplaced += value;
        if (value > worth->best[symptom->kind] &&
            (symptom->kind != SYMPTOM_WORD || value >= TELLING_WORD)) {
            worth->best[symptom->kind] = value;
            suspicion[hits[i].change].best[symptom->kind] = symptom;
        }
    }
    for (guint i = 0; i < changes->len; i++)
        describe(&suspicion[i], symptoms, g_array_index(changes, Change, i).footprint, &worths[i]);
    return suspicion;
}

double suspicions_weigh(Suspicion *suspicion, guint count, const double *weights)
{
    double total = 1;
    for (guint i = 0; i < count; i++) {
        double score = 0;
        for (SuspectFeature feature = 0; feature < SUSPECT_FEATURES; feature++)
            score += weights[feature] * suspicion[i].features[feature];
        suspicion[i].probability = exp(score) / count;
        total += suspicion[i].probability;
    }
    for (guint i = 0; i < count; i++)
        suspicion[i].probability /= total;
    return 1 / total;
}

guint suspects_worth_showing(double first, double second)
{
    if (second >= LEAST_OF_TWO && first + second >= LIKELY_TOGETHER)
        return 2;
    return first >= LIKELY;
}

static const char *origin_words(const Symptoms *symptoms, const Symptom *symptom)
{
    static const char *const words[] = {
        [ORIGIN_SITE] = "where the failure arose",
        [ORIGIN_STACK] = "which is in the trace",
        [ORIGIN_TEST] = "from the failing test",
        [ORIGIN_MESSAGE] = "which the message names",
    };
    return symptom->origin == ORIGIN_SITE && symptoms->crashed ? "the crash site"
                                                               : words[symptom->origin];
}

static char *shared_reason(const Symptoms *symptoms, const Suspicion *suspicion)
{
    const Symptom *function = suspicion->best[SYMPTOM_FUNCTION];
    const Symptom *file = suspicion->best[SYMPTOM_FILE];
    const Symptom *word = suspicion->best[SYMPTOM_WORD];
    if (function)
        return reason_new("changed %q, %s", function->spelling, origin_words(symptoms, function));
    if (file)
        return reason_new(suspicion->has_file ? "changed %q, %s"
                                              : "changed a file named like %q, %s",
                          file->spelling, origin_words(symptoms, file));
    return word ? reason_new("shares the word %q with the failure", word->spelling) : NULL;
}

static int compare_probabilities(const void *first, const void *second)
{
    double one = (*(const Suspicion *const *)first)->probability;
    double other = (*(const Suspicion *const *)second)->probability;
    return (one < other) - (one > other);
}

double rank_suspects(const Symptoms *symptoms, const GArray *changes, GPtrArray *suspects)
{
    g_autofree Suspicion *suspicion = suspicions_gather(symptoms, changes);
    double none = suspicions_weigh(suspicion, changes->len, fitted_weights);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (guint i = 0; i < changes->len; i++)
        g_ptr_array_add(order, &suspicion[i]);
    g_ptr_array_sort(order, compare_probabilities);
    const Suspicion *const *best = (const Suspicion *const *)order->pdata;
    guint shown = suspects_worth_showing(order->len ? best[0]->probability : 0,
                                         order->len > 1 ? best[1]->probability : 0);
    for (guint i = 0; i < MIN(order->len, TRIAGE_MAX_SUGGESTIONS); i++) {
        const Change *change = &g_array_index(changes, Change, best[i] - suspicion);
        Suggestion *suspect = suggestions_add(suspects, change->id, best[i]->probability);
        char *shared = shared_reason(symptoms, best[i]);
        suspect->shown = shared && i < shown;
        if (shared)
            g_ptr_array_add(suspect->reasons, shared);
        g_ptr_array_add(suspect->reasons,
                        reason_new(changes->len > 1 ? "is one of %d changes in the range"
                                                    : "is the only change in the range",
                                   changes->len));
    }
    return none;
}
