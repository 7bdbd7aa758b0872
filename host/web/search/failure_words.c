#include "web/search/failure_words.h"

#include "store/search.h"
#include "store/text_sketches.h"

/* Words that fit the query outrank any that it only spells out. */
#define FITS G_MAXUINT

typedef struct {
    const SearchQuery *query;
    WordKeys *best;
    guint score; /* theirs: FITS, or the letters spelled */
} WordSieve;

static void sift_words(gint64 key, const char *words, void *context)
{
    WordSieve *sieve = context;
    guint score = search_query_fits_words(sieve->query, words) ? FITS : 0;
    if (!score && sieve->score != FITS)
        score = search_query_spells(sieve->query, words);
    if (score > sieve->score) {
        sieve->score = score;
        g_hash_table_remove_all(sieve->best);
    }
    if (score && score == sieve->score)
        word_keys_add(sieve->best, key);
}

static gboolean text_fits(const void *text, G_GNUC_UNUSED gsize size, void *query)
{
    return search_query_fits_text(query, text);
}

/* A line that no signature kept, such as a harness's frame, stands for all of its report's
 * failures, unless one of them is found already. */
static void add_by_text(Store *store, const SearchQuery *query, const char *project,
                        FoundWords *found)
{
    g_autoptr(GPtrArray) ids =
        text_sketch_candidates(store, search_query_line(query), project, MOST_TEXTS_READ);
    found->text_left = ids->len == MOST_TEXTS_READ;
    for (guint i = 0; i < ids->len; i++)
        if (!search_report_has_key(store, ids->pdata[i], found->keys) &&
            search_report_text(store, ids->pdata[i], &(ValueTest){text_fits, (void *)query}))
            search_keys_of_report(store, ids->pdata[i], found->keys_by_text);
    word_keys_add_all(found->keys, found->keys_by_text);
}

FoundWords find_words(Store *store, const SearchQuery *query, const char *project)
{
    WordSieve sieve = {query, word_keys_new(), 0};
    search_each_words(store, sift_words, &sieve);
    FoundWords found = {sieve.best, word_keys_new(), sieve.score != FITS, FALSE};
    if (found.loosely || search_query_is_a_line(query))
        add_by_text(store, query, project, &found);
    return found;
}

void found_words_clear(FoundWords *found)
{
    g_hash_table_unref(found->keys);
    g_hash_table_unref(found->keys_by_text);
}
