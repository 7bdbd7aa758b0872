/* A sketch is a Bloom filter of the words in a failed report's text, an eighth of its size. It
 * tells a search which few reports are worth reading. */
#pragma once

#include "model/report.h"
#include "store/database.h"

static inline gboolean is_in_word(char byte)
{
    return g_ascii_isalnum(byte) || (guchar)byte >= 0x80;
}

/* A text as it is sketched and searched: in lower case, without colours, and with one space for
 * each run of blanks or typographic punctuation. The caller frees it. */
char *text_as_searched(const char *text);

/* Sketches the stored report's body and pieces anew. */
void text_sketch_put(Store *store, const Report *report);
void text_sketch_remove(Store *store, const char *id);
/* The ids of the newest reports that may have each word of the line, which is as searched. These
 * are the first `whole_count`. Then come those that lack only its first or last word, which a
 * person may have copied in part. `project` may be NULL. */
GPtrArray *text_sketch_candidates(Store *store, const char *line, const char *project, int most,
                                  guint *whole_count);
