/* What a change touched, as keys. */
#pragma once

#include "match/suspects/code_keys.h"
#include "model/report.h"

/* Its files' keys follow it, then its functions', then those of its words. */
typedef struct {
    guint16 size; /* how many files it changed, of which only the first are kept */
    guint16 file_count;
    guint16 function_count;
    guint16 word_count;
} Footprint;

/* The caller frees it. */
Footprint *footprint_new(const Report *change);
gsize footprint_bytes(const Footprint *footprint);

/* The commit or the id that a change says it reverts, or NULL. The caller frees it. */
char *change_reverts(const Report *change);

static inline const FileKey *footprint_files(const Footprint *footprint)
{
    return (const FileKey *)(footprint + 1);
}

static inline const guint32 *footprint_functions(const Footprint *footprint)
{
    return (const guint32 *)(footprint_files(footprint) + footprint->file_count);
}

static inline const guint32 *footprint_words(const Footprint *footprint)
{
    return footprint_functions(footprint) + footprint->function_count;
}
