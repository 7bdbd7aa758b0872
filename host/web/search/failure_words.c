#include "web/search/failure_words.h"

#include "store/search.h"
#include "store/text_sketches.h"

/* Words that fit the query outrank any that it only spells out. */
#define FITS G_MAXUINT

typedef struct {
    const SearchQuery *query;
    WordKeys *keys;
    guint score; /* theirs: FITS, or the letters spelled */
} BestWords;

static void keep_if_best(gint64 key, const char *words, void *context)
{
    BestWords *best = context;
    guint score = search_query_fits_words(best->query, words) ? FITS : 0;
    if (!score && best->score != FITS)
        score = search_query_spells(best->query, words);
    if (score > best->score) {
        best->score = score;
        g_hash_table_remove_all(best->keys);
    }
    if (score && score == best->score)
        word_keys_add(best->keys, key);
}

static gboolean text_fits(const void *text, G_GNUC_UNUSED gsize size, void *query)
{
    return search_query_fits_text(query, text);
}

/* A line that no signature kept, such as a harness's frame, stands for all of its report's
 * failures, unless one of them is found already. Returns whether the report is found either way. */
static gboolean read_report(Store *store, const SearchQuery *query, const char *id,
                            FoundWords *found)
{
    if (search_report_has_key(store, id, found->keys))
        return TRUE;
    if (!search_report_text(store, id, &(ValueTest){text_fits, (void *)query}))
        return FALSE;
    search_keys_of_report(store, id, found->keys_by_text);
    return TRUE;
}

/* The line's ends are taken for parts of words only if no report has it otherwise. */
static void add_by_text(Store *store, const SearchQuery *query, const char *project,
                        FoundWords *found)
{
    g_autofree char *line = text_as_searched(search_query_line(query));
    guint whole_count, read = 0;
    g_autoptr(GPtrArray) ids =
        text_sketch_candidates(store, line, project, MOST_TEXTS_READ, &whole_count);
    gboolean any = FALSE;
    while (read < whole_count)
        any |= read_report(store, query, ids->pdata[read++], found);
    while (!any && read < ids->len)
        read_report(store, query, ids->pdata[read++], found);
    found->text_left = read == MOST_TEXTS_READ;
    word_keys_add_all(found->keys, found->keys_by_text);
}

FoundWords find_words(Store *store, const SearchQuery *query, const char *project)
{
    BestWords best = {query, word_keys_new(), 0};
    search_each_words(store, project, keep_if_best, &best);
    FoundWords found = {best.keys, word_keys_new(), best.score != FITS, FALSE};
    if (found.loosely || search_query_is_a_line(query))
        add_by_text(store, query, project, &found);
    return found;
}

void found_words_clear(FoundWords *found)
{
    g_hash_table_unref(found->keys);
    g_hash_table_unref(found->keys_by_text);
}
