#include "web/search/find.h"

#include "model/text.h"
#include "store/search.h"
#include "store/store.h"
#include "store/text_sketches.h"

enum { MOST_NAMED = 10 };

/* An address may go on to a comment, a tab or a console. */
static char *report_at_address(Store *store, const char *address)
{
    g_autofree char *rest = g_strdup(address);
    for (gsize length = strlen(rest); length > 0 && strstr(rest, "://"); length--) {
        if (!strchr("/#?&", rest[length]))
            continue;
        rest[length] = '\0';
        char *id = store_find_report(store, rest);
        if (id)
            return id;
    }
    return NULL;
}

GPtrArray *find_named_reports(Store *store, const char *line, const char *project)
{
    char *id =
        strstr(line, "://") ? report_at_address(store, line) : store_find_report(store, line);
    if (!id && g_regex_match_simple("^\\S*\\d$", line, 0, 0))
        return search_ids_ending(store, line + (*line == '#'), project, MOST_NAMED);
    GPtrArray *ids = names_new();
    if (id)
        g_ptr_array_add(ids, id);
    return ids;
}

typedef struct {
    const SearchQuery *query;
    int offset, most;
    int whole_count, other_count;
    GArray *is_whole; /* for each title that passed */
} TitleSieve;

static gboolean sift_title(const void *title, G_GNUC_UNUSED gsize size, void *context)
{
    TitleSieve *sieve = context;
    TitleFit fit = search_query_fits_title(sieve->query, title);
    if (fit == TITLE_MISSES)
        return FALSE;
    gboolean whole = fit == TITLE_IS_QUERY && sieve->whole_count < sieve->most;
    int place = whole ? sieve->whole_count++ : sieve->other_count++ - sieve->offset;
    if (place < 0 || place >= sieve->most)
        return FALSE;
    g_array_append_val(sieve->is_whole, whole);
    return TRUE;
}

FoundTitles find_titles(Store *store, const SearchQuery *query, const char *project, int offset,
                        int most)
{
    g_autoptr(GArray) is_whole = g_array_new(FALSE, FALSE, sizeof(gboolean));
    TitleSieve sieve = {.query = query, .offset = offset, .most = most, .is_whole = is_whole};
    g_autoptr(GPtrArray) ids = search_titles(store, project, &(ValueTest){sift_title, &sieve});
    FoundTitles found = {names_new(), names_new(), sieve.other_count};
    for (guint i = 0; i < ids->len; i++)
        names_add(g_array_index(is_whole, gboolean, i) ? found.whole : found.others, ids->pdata[i]);
    return found;
}

void found_titles_clear(FoundTitles *found)
{
    g_ptr_array_unref(found->whole);
    g_ptr_array_unref(found->others);
}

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
    GHashTableIter place;
    g_hash_table_iter_init(&place, found->keys_by_text);
    for (void *key; g_hash_table_iter_next(&place, &key, NULL);)
        word_keys_add(found->keys, *(gint64 *)key);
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
