#include <string.h>

#include "match/duplicates/naming.h"
#include "match/duplicates/reasons.h"
#include "match/facts/offsets.h"
#include "model/reason.h"

/* A word is worth citing if at most one text in WORD_RARITY has it, or at most FEW_HOLDERS. */
enum { CITED_WORDS = 3, WORD_RARITY = 40, FEW_HOLDERS = 5, SHORTEST_WORD = 4 };

#define LEAST_WORTH_OF_BEST 0.15F

static char *spell(const Report *report, guint32 key)
{
    char *word = term_spelling(report->title, key);
    return word ? word : term_spelling(report->evidence ? report->evidence : report->body, key);
}

/* A plain word must stand in a title to tell anything. */
static float worth_of_word(const Query *query, guint index, const Passage *other)
{
    guint32 own = query->entries[index];
    guint32 most = MAX(query->matcher->totals.texts / WORD_RARITY, FEW_HOLDERS);
    if (entry_class(own) > TERM_CODE || term_at(query->matcher, own >> TERM_SHIFT)->holders > most)
        return 0;
    for (guint i = 0; i < other->term_count; i++) {
        guint32 entry = other->entries[i];
        if (entry >> TERM_SHIFT != own >> TERM_SHIFT)
            continue;
        gboolean tells = entry_class(own) == TERM_CODE || ((own | entry) & MARK_TITLE);
        float rarity = query->rarities[index];
        return tells ? rarity * rarity * entry_weight(own) * entry_weight(entry) : 0;
    }
    return 0;
}

/* A short word with digits names a platform or a version, as `amd64` does, and a long one with many
 * is a hash. */
static gboolean is_citable(const char *word)
{
    enum { LETTERS_OF_A_PLATFORM = 7, MOST_DIGITS = 2 };
    guint letters = 0;
    guint digits = 0;
    for (const char *at = word; *at; at++) {
        digits += g_ascii_isdigit(*at);
        letters += !g_ascii_isdigit(*at) && *at != '_';
    }
    return digits <= MOST_DIGITS && letters >= (digits ? LETTERS_OF_A_PLATFORM : SHORTEST_WORD);
}

static gboolean overlaps_any(const GPtrArray *words, const char *word)
{
    for (guint i = 0; i < words->len; i++)
        if (strcasestr(words->pdata[i], word) || strcasestr(word, words->pdata[i]))
            return TRUE;
    return FALSE;
}

/* One identifier is a reason, but one plain word is not. */
static char *shared_words_reason(const Subject *subject, const Passage *other)
{
    const Query *query = subject->query;
    float worth[MAX_TERMS] = {0};
    for (guint i = 0; i < query->term_count; i++)
        worth[i] = worth_of_word(query, i, other);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    gboolean has_identifier = FALSE;
    for (float least = 0; words->len < CITED_WORDS;) {
        guint best = 0;
        for (guint i = 1; i < query->term_count; i++)
            best = worth[i] > worth[best] ? i : best;
        if (worth[best] <= least)
            break;
        g_autofree char *word = spell(subject->report, query->keys[best]);
        if (word && is_citable(word) && !overlaps_any(words, word)) {
            least = MAX(least, worth[best] * LEAST_WORTH_OF_BEST);
            has_identifier |= entry_class(query->keys[best]) == TERM_CODE;
            g_ptr_array_add(words, g_steal_pointer(&word));
        }
        worth[best] = 0;
    }
    static const char *const forms[] = {"similar wording", "both mention %q",
                                        "both mention %q and %q", "both mention %q, %q and %q"};
    guint count = words->len > 1 || has_identifier ? words->len : 0;
    g_ptr_array_set_size(words, CITED_WORDS);
    return reason_new(forms[count], words->pdata[0], words->pdata[1], words->pdata[2]);
}

static char *spell_part(const Signature *signature, guint32 key)
{
    char *name = term_spelling(signature->test, key);
    for (guint i = 0; !name && i < signature->frames->len; i++)
        name = term_spelling(signature->frames->pdata[i], key);
    return name;
}

static char *naming_reason(const Subject *subject, const Record *other)
{
    Naming naming = naming_of(subject->query, other);
    if (naming.worth < TELLING_NAMING)
        return NULL;
    if (naming.part == NAMED_MESSAGE && naming.own_title)
        return reason_new("this title quotes the message of its failure");
    const Signature *signature = naming.own_title ? NULL : subject->signatures->pdata[0];
    if (naming.part == NAMED_MESSAGE)
        return reason_new("its title quotes this failure's message, %q", signature->message);
    g_autofree char *name =
        signature ? spell_part(signature, naming.word) : spell(subject->report, naming.word);
    if (!name)
        return NULL;
    if (naming.part == NAMED_TEST)
        return reason_new(naming.own_title ? "its log shows %q failing, which this title names"
                                           : "its title names the failing test, %q",
                          name);
    return reason_new(naming.own_title ? "it fails in %q, which this title names"
                                       : "its title names %q, where this fails",
                      name);
}

/* One offset may be shared by chance. */
static gboolean shares_offsets(const Subject *subject, const Passage *other)
{
    const Report *report = subject->report;
    TermSet offsets = {0};
    offsets_add_terms(&offsets, report->evidence ? report->evidence : report->body);
    guint shared = 0;
    for (guint i = 0; i < offsets.count; i++) {
        guint32 term =
            table_get(subject->query->matcher->term_numbers, entry_key(offsets.entries[i]));
        for (guint j = 0; j < other->term_count; j++)
            shared += other->entries[j] >> TERM_SHIFT == term;
    }
    return shared > 1;
}

static char *likeness_reason(const Subject *subject, const Record *other)
{
    const Passage *head = passage_at(subject->query->matcher, other->head);
    char *naming = naming_reason(subject, other);
    if (naming)
        return naming;
    if (shares_offsets(subject, head))
        return reason_new("the top frames' addresses end in the same digits");
    return shared_words_reason(subject, head);
}

void add_text_reasons(const Subject *subject, const Record *other, GPtrArray *reasons)
{
    const Query *query = subject->query;
    float title = sketch_similarity(&query->title, &other->title);
    if (title > 0.8F)
        g_ptr_array_add(reasons,
                        reason_new(title > 0.999F ? "same title" : "nearly the same title"));
    if (!reasons->len)
        g_ptr_array_add(reasons, likeness_reason(subject, other));
    if (query->author && other->author == query->author && other->created &&
        query->created - other->created < SECONDS_PER_HOUR)
        g_ptr_array_add(reasons, reason_new("filed by the same person within the hour"));
}
