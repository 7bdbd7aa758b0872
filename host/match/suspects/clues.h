/* The functions, files and words that a failure names, each weighed by how near its site it is. */
#pragma once

#include "match/suspects/code_names.h"
#include "model/report.h"

typedef enum { CLUE_FUNCTION, CLUE_FILE, CLUE_WORD, CLUE_KINDS } ClueKind;
typedef enum { ORIGIN_SITE, ORIGIN_STACK, ORIGIN_TEST, ORIGIN_MESSAGE } ClueOrigin;

typedef struct {
    ClueKind kind;
    guint index; /* in `all` */
    /* A file, or that of a function. One that is guessed from a class has no extension. */
    FileKey file;
    char *spelling;
    ClueOrigin origin;
    float weight; /* 1 at the site */
} Clue;

typedef struct {
    GPtrArray *all;
    GHashTable *by_key[CLUE_KINDS];
    gboolean crashed; /* the first failure is a crash */
} Clues;

/* Reads the first of `signatures`, which are the report's, and the lines around each. With none,
 * reads what look like frames at the start of its text. */
Clues *clues_of_report(const Report *report, const GPtrArray *signatures);
void clues_free(Clues *clues);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Clues, clues_free)

static inline const Clue *clues_find(const Clues *clues, ClueKind kind, guint32 key)
{
    return g_hash_table_lookup(clues->by_key[kind], GUINT_TO_POINTER(key));
}
