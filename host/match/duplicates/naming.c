#include "match/duplicates/naming.h"

#include <math.h>

enum { LEAST_MESSAGE_WORDS = 3 };

/* The entries of a text, whose title's come first. */
typedef struct {
    const guint32 *entries;
    guint count;
} Title;

/* From 0 to 1: the word's rarity, if the title has it. */
static float worth_in_title(const Query *query, Title title, guint32 word)
{
    guint32 number = word ? table_get(query->matcher->term_numbers, word) : 0;
    for (guint i = 0; number && i < title.count && (title.entries[i] & MARK_TITLE); i++)
        if (title.entries[i] >> TERM_SHIFT == number)
            return MAX(1 - term_at(query->matcher, number)->log_holders / query->log_size, 0);
    return 0;
}

/* A function or test called by a plain word, such as `run`, may stand in any title. */
static float worth_of_name(const Query *query, Title title, guint32 word)
{
    return entry_class(word) == TERM_CODE ? worth_in_title(query, title, word) : 0;
}

static float worth_of_message(const Query *query, Title title, const HashedSignature *failure)
{
    float worth = 0;
    guint found = 0;
    for (guint i = 0; i < failure->word_count; i++) {
        float word = worth_in_title(query, title, failure->words[i]);
        worth += word;
        found += word > 0;
    }
    return found < LEAST_MESSAGE_WORDS ? 0 : tanhf(worth / 2) * (float)found / failure->word_count;
}

static Naming naming_by(const Query *query, Title title, const HashedSignature *failure)
{
    if (failure->prose)
        return (Naming){0};
    const Naming parts[] = {
        {worth_of_name(query, title, failure->function_word), NAMED_FUNCTION,
         failure->function_word, FALSE},
        {worth_of_name(query, title, failure->test_word), NAMED_TEST, failure->test_word, FALSE},
        {worth_of_message(query, title, failure), NAMED_MESSAGE, 0, FALSE},
    };
    Naming best = {0};
    float doubt = 1;
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        best = parts[i].worth > best.worth ? parts[i] : best;
        doubt *= 1 - parts[i].worth;
    }
    best.worth = 1 - doubt;
    return best;
}

Naming naming_of(const Query *query, const Record *other)
{
    const Passage *head = passage_at(query->matcher, other->head);
    Naming theirs = {0};
    Naming own = {0};
    if (query->failure_count)
        theirs = naming_by(query, (Title){head->entries, head->term_count}, query->failures);
    if (head->failure_count)
        own =
            naming_by(query, (Title){query->entries, query->term_count}, passage_signatures(head));
    own.own_title = TRUE;
    return own.worth > theirs.worth ? own : theirs;
}
