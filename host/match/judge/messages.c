/* The clues in words: those of the two messages, and of the two reports' titles. */
#include "match/judge/comparison.h"

enum { COMPARED_OPENING = 5, WORDS_THAT_NAME = 3 };

#define COMMONEST_ASSERTION 1.8F

/* One side's words against the other's, each weighed by its rarity. */
typedef struct {
    float shared;
    float unshared;
    float shared_name;   /* the scarcity of the rarest identifier that the other has too */
    float unshared_name; /* the worth of the rarest that it lacks */
    guint naming;        /* of a title: how many of its words are its own failure's */
} WordView;

static gboolean is_name(guint32 word)
{
    return entry_class(word) == TERM_CODE;
}

static WordView view_message(const Comparison *comparison, guint side)
{
    const HashedSignature *own = comparison->sides[side];
    const HashedSignature *other = comparison->sides[!side];
    WordView view = {0};
    for (const guint32 *word = own->words; word < own->words + own->word_count; word++) {
        const Term *term = term_of_key(comparison->matcher, *word);
        float others = MAX(term->log_holders - comparison->log_recurrences, 0);
        float worth = MAX(1 - others / comparison->log_size, 0) * (is_name(*word) ? 1.5F : 1);
        gboolean is_shared = message_has(other, *word);
        *(is_shared || *word == other->kind_word ? &view.shared : &view.unshared) += worth;
        if (is_name(*word) && is_shared)
            view.shared_name = MAX(view.shared_name, scarcity(term));
        else if (is_name(*word) && *word != other->kind_word)
            view.unshared_name = MAX(view.unshared_name, worth);
    }
    return view;
}

static void compare_openings(const Comparison *comparison)
{
    const HashedSignature *first = comparison->sides[0];
    const HashedSignature *second = comparison->sides[1];
    float *clues = comparison->clues;
    guint common = 0;
    while (common < COMPARED_OPENING && agree(first->words[common], second->words[common]))
        common++;
    clues[CLUE_same_opening] = logf(1 + (float)common);
    if (key_of_message(first) != key_of_message(second))
        return;
    const Term *opening = term_of_key(comparison->matcher, key_of_message(first));
    float rarity = (1 - clues[CLUE_word_disagreement]) * scarcity(opening);
    clues[CLUE_rare_opening] = first->stock && second->stock ? 0 : rarity;
    clues[CLUE_rare_site] = agree(first->file, second->file) ? rarity : 0;
    if (first->asserts && second->asserts && !(first->in_build && second->in_build))
        clues[CLUE_common_assertion_alone] =
            comparison->alone * MIN(-2 * logf(scarcity(opening)), COMMONEST_ASSERTION);
}

void compare_messages(const Comparison *comparison)
{
    const HashedSignature *first = comparison->sides[0];
    const HashedSignature *second = comparison->sides[1];
    if (!first->message || !second->message)
        return;
    WordView one = view_message(comparison, 0);
    WordView other = view_message(comparison, 1);
    float *clues = comparison->clues;
    float unshared = MIN(one.unshared, other.unshared);
    float disagreement = unshared / (MIN(one.shared, other.shared) + unshared + 0.1F);
    clues[CLUE_word_disagreement] = disagreement;
    clues[CLUE_other_words_same_stack] = disagreement * comparison->same_stack;
    clues[CLUE_other_assertion] = first->asserts && second->asserts ? disagreement : 0;
    clues[CLUE_other_names_alone] = MIN(one.unshared_name, other.unshared_name) * comparison->alone;
    clues[CLUE_other_check_in_test] =
        (float)(is_same_test(first, second) && unshared > 0 &&
                (!agree(first->line, second->line) || first->fingerprint != second->fingerprint));
    clues[CLUE_other_code] = (float)differ(first->code, second->code);
    clues[CLUE_rare_name] = one.shared_name * (1 - disagreement);
    if (first->stock && second->stock && !is_same_test(first, second) &&
        !(first->in_build && second->in_build))
        clues[CLUE_stock_alone] = comparison->alone;
    compare_openings(comparison);
}

/* A title that only repeats the failure's words is no further evidence. */
static WordView view_title(const Comparison *comparison, guint side)
{
    const HashedSignature *own = comparison->sides[side];
    const HashedSignature *other = comparison->sides[!side];
    WordView view = {0};
    for (guint i = 0; i < MAX_TITLE_WORDS && own->title_words[i]; i++) {
        guint32 word = own->title_words[i];
        float rarity =
            MAX(1 - term_of_key(comparison->matcher, word)->log_holders / comparison->log_size, 0);
        gboolean is_shared = place_of(word, other->title_words, MAX_TITLE_WORDS) < MAX_TITLE_WORDS;
        view.naming += message_has(own, word) || word == own->function_word;
        if (message_has(own, word) || message_has(other, word) || word == own->kind_word ||
            word == other->kind_word)
            continue;
        *(is_shared ? &view.shared : &view.unshared) += rarity * rarity;
        if (is_name(word) && !is_shared && word != other->function_word)
            view.unshared_name = MAX(view.unshared_name, rarity);
    }
    return view;
}

void compare_titles(const Comparison *comparison)
{
    WordView one = view_title(comparison, 0);
    WordView other = view_title(comparison, 1);
    float *clues = comparison->clues;
    float shared = one.shared + other.shared;
    /* One title does not make two places one. */
    float same_place = 1 - MAX(clues[CLUE_other_function], clues[CLUE_other_file]);
    clues[CLUE_title_likeness] =
        same_place * sqrtf(shared / (shared + one.unshared + other.unshared + 1.5F));
    clues[CLUE_titles_name_it] =
        (float)MIN(MIN(one.naming, other.naming), WORDS_THAT_NAME) / WORDS_THAT_NAME;
    clues[CLUE_titles_name_others] =
        MIN(one.unshared_name, other.unshared_name) * (1 - clues[CLUE_rare_site]);
}
