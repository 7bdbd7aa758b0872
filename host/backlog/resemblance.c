#include "backlog/resemblance.h"

#include <math.h>

#include "model/timestamp.h"

#define LEAST_LINK 1e-4

static GHashTable *words_of(const char *title)
{
    GHashTable *words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char **tokens = g_str_tokenize_and_fold(title ? title : "", NULL, NULL);
    for (char **token = tokens; *token; token++)
        g_hash_table_add(words, *token);
    return words;
}

static double overlap_of(const char *title, const char *other_title)
{
    g_autoptr(GHashTable) words = words_of(title);
    g_autoptr(GHashTable) others = words_of(other_title);
    guint shared = 0;
    GHashTableIter place;
    g_hash_table_iter_init(&place, words);
    for (void *word; g_hash_table_iter_next(&place, &word, NULL);)
        shared += g_hash_table_contains(others, word);
    return shared ? (double)shared / (g_hash_table_size(words) + g_hash_table_size(others) - shared)
                  : 0;
}

Resemblance resemblance_of(const Report *earlier, const Report *later, const Match *match)
{
    return (Resemblance){CLAMP(match->link_probability, LEAST_LINK, 1 - LEAST_LINK),
                         match->same_probability,
                         fabs((double)(later->created_at - earlier->created_at)) / SECONDS_PER_DAY,
                         overlap_of(earlier->title, later->title),
                         earlier->author && g_strcmp0(earlier->author, later->author) == 0};
}

/* The matcher's forecast is for a new report, in a history that has links. This corrects it for a
 * backlog that has none. `tests/bench/duplicates.py --fit` gives the weights, as docs/duplicates.md
 * says. */
double resemblance_weigh(Resemblance evidence)
{
    double log_odds = -1.07 + 0.25 * log(evidence.link / (1 - evidence.link)) +
                      0.33 * evidence.same_failure - 0.25 * log1p(evidence.days_apart) +
                      1.06 * evidence.title_overlap - 1.66 * evidence.same_author;
    return 1 / (1 + exp(-log_odds));
}

json_t *resemblance_to_json(Resemblance evidence)
{
    return json_pack("{sf sf sf sf sb}", "link", evidence.link, "same_failure",
                     evidence.same_failure, "days_apart", evidence.days_apart, "title_overlap",
                     evidence.title_overlap, "same_author", evidence.same_author);
}
