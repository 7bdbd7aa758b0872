/* The functions, files and words that a failure names, each weighed by how near its site it is. */
#pragma once

#include "match/suspects/code_keys.h"
#include "model/report.h"

typedef enum { SYMPTOM_FUNCTION, SYMPTOM_FILE, SYMPTOM_WORD, SYMPTOM_KINDS } SymptomKind;
typedef enum { ORIGIN_SITE, ORIGIN_STACK, ORIGIN_TEST, ORIGIN_MESSAGE } SymptomOrigin;

typedef struct {
    SymptomKind kind;
    guint index; /* in `all` */
    /* A file, or that of a function. One that is guessed from a class has no extension. */
    FileKey file;
    char *spelling;
    SymptomOrigin origin;
    float weight; /* 1 at the site */
} Symptom;

typedef struct {
    GPtrArray *all;
    GHashTable *by_key[SYMPTOM_KINDS];
    float extent;     /* the summed weights of its frames */
    gboolean crashed; /* the first failure is a crash */
} Symptoms;

/* Reads the first of `signatures`, which are the report's, and the lines around each. With none,
 * reads what look like frames at the start of its text. */
Symptoms *symptoms_of_report(const Report *report, const GPtrArray *signatures);
void symptoms_free(Symptoms *symptoms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symptoms, symptoms_free)

static inline const Symptom *symptoms_find(const Symptoms *symptoms, SymptomKind kind, guint32 key)
{
    return g_hash_table_lookup(symptoms->by_key[kind], GUINT_TO_POINTER(key));
}
