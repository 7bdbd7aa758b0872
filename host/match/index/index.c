#include "match/index/index.h"

#include <math.h>
#include <string.h>

enum {
    MAX_TERM_NUMBER = (1 << (32 - TERM_SHIFT)) - 1,
    MAX_PASSAGE_FAILURES = 32,
    /* A comment's word is kept if at most one text in this many has it. */
    COMMENT_WORD_RARITY = 50,
    /* Rarity is reckoned as if there were this many more texts, so a tiny index has some. */
    IMAGINED_TEXTS = 20,
    PIECE_IMPACT = 7,
    RENEWALS = 4,
    /* In a larger index, rarities drift so slowly that one renewal will do. */
    STEADY_TEXTS = 30000,
};

float index_log_size(const Matcher *matcher)
{
    return logf((float)(matcher->totals.texts + IMAGINED_TEXTS));
}

/* Returns 0 once the numbers have run out. */
static guint32 intern(Matcher *matcher, guint32 key)
{
    guint32 number = table_get(matcher->term_numbers, key);
    if (number || matcher->terms->len > MAX_TERM_NUMBER)
        return number;
    number = matcher->terms->len;
    array_resize(matcher->terms, number + 1);
    table_set(matcher->term_numbers, key, number);
    return number;
}

HashedSignature signature_indexed(const Matcher *matcher, HashedSignature keyed)
{
    keyed.depth = MIN(keyed.depth, MAX_FRAMES);
    for (guint frame = 0; frame < keyed.depth; frame++)
        keyed.frames[frame] = table_get(matcher->term_numbers, keyed.frames[frame]);
    return keyed;
}

static gboolean counts_as_holder(const Passage *passage, guint32 entry)
{
    return passage->source != SOURCE_PIECE || entry_class(entry) == TERM_FAILURE;
}

/* Phrases only help to compare the candidates that words have found. */
static gboolean is_posted(guint32 entry)
{
    return entry_class(entry) != TERM_PHRASE;
}

static void count_holder(Term *term, guint32 entry, int change)
{
    term->holders += change;
    term->titled += entry & MARK_TITLE ? change : 0;
    term->log_holders = logf((float)term->holders + 1);
    if (entry_class(entry) > TERM_CODE)
        return;
    /* A typical word has a quarter of its uses in titles. */
    float share = ((float)term->titled + 1) / ((float)term->holders + 4);
    term->salience = sqrtf(sqrtf((share + 0.02F) / 0.27F)) - 1;
}

/* A piece adds what its report's head lacks: the parts of its failures, and its rare words. */
static gboolean is_news(const Matcher *matcher, const Record *record, guint32 entry)
{
    guint32 number = entry >> TERM_SHIFT;
    if (entry_class(entry) != TERM_FAILURE)
        return term_at(matcher, number)->holders <= matcher->totals.texts / COMMENT_WORD_RARITY + 2;
    const Passage *head = passage_at(matcher, record->head);
    for (guint i = 0; head && i < head->term_count; i++)
        if (head->entries[i] >> TERM_SHIFT == number)
            return FALSE;
    return TRUE;
}

static guint number_entries(Matcher *matcher, const Record *record, Source source,
                            const guint32 *keyed, guint count, guint32 *entries)
{
    for (guint i = 0; i < count; i++)
        table_prefetch(matcher->term_numbers, entry_key(keyed[i]));
    guint kept = 0;
    for (guint i = 0; i < count; i++) {
        guint32 number = intern(matcher, entry_key(keyed[i]));
        __builtin_prefetch(term_at(matcher, number));
        entries[kept] = number << TERM_SHIFT | keyed[i] % (1 << TERM_SHIFT);
        kept += number && (source != SOURCE_PIECE || is_news(matcher, record, entries[kept]));
    }
    return kept;
}

static void post(Matcher *matcher, guint32 record, const Passage *passage)
{
    float length = 0;
    for (guint i = 0; i < passage->term_count; i++) {
        guint32 entry = passage->entries[i];
        length += entry_weight(entry) * entry_weight(entry);
        const List *postings = &term_at(matcher, entry >> TERM_SHIFT)->postings;
        __builtin_prefetch(list_values(matcher->lists, postings) +
                               (postings->count & (matcher->totals.posting_depth - 1)),
                           1);
    }
    /* Short texts are not favoured as much as a cosine would. */
    float scale = 2 * IMPACT_LEVELS / sqrtf(length + 60);
    for (guint i = 0; i < passage->term_count; i++) {
        guint32 entry = passage->entries[i];
        Term *term = term_at(matcher, entry >> TERM_SHIFT);
        guint32 impact = passage->source == SOURCE_PIECE
                             ? PIECE_IMPACT
                             : (guint32)CLAMP(entry_weight(entry) * scale + 0.5F, 1, 31);
        if (is_posted(entry))
            list_append(matcher->lists, &term->postings,
                        record << RECORD_SHIFT | (guint32)passage->source << SOURCE_SHIFT | impact,
                        matcher->totals.posting_depth);
        if (counts_as_holder(passage, entry))
            count_holder(term, entry, 1);
    }
}

guint32 index_add(Matcher *matcher, guint32 record, const Payload *payload, Source source)
{
    guint failure_count = MIN(payload_failure_count(payload), MAX_PASSAGE_FAILURES);
    const guint32 *keyed = payload->sections[SECTION_TERMS];
    /* A build is found through its failures, and makes none of them look common. */
    guint count = payload->head.kind == REPORT_BUILD ? 0 : payload_term_count(payload);
    guint32 entries[MAX_TERMS];
    count = number_entries(matcher, record_at(matcher, record), source, keyed, count, entries);

    gsize bytes =
        sizeof(Passage) + count * sizeof *entries + failure_count * sizeof(HashedSignature);
    guint32 offset = pool_append(matcher->texts, bytes / sizeof(guint32));
    Passage *passage = pool_at(matcher->texts, offset);
    *passage = (Passage){.term_count = count, .failure_count = failure_count, .source = source};
    memcpy(passage->entries, entries, count * sizeof *entries);
    for (guint i = 0; i < failure_count; i++) {
        HashedSignature *failure = (HashedSignature *)(passage->entries + count) + i;
        *failure = ((const HashedSignature *)payload->sections[SECTION_FAILURES])[i];
        failure->depth = MIN(failure->depth, MAX_FRAMES);
        for (guint frame = 0; frame < failure->depth; frame++)
            failure->frames[frame] = intern(matcher, failure->frames[frame]);
    }
    post(matcher, record, passage);
    return offset;
}

static void measure(const Matcher *matcher, Record *record)
{
    const Passage *head = passage_at(matcher, record->head);
    if (!head || record->kind == REPORT_BUILD)
        return;
    for (guint i = 0; i < head->term_count; i++)
        __builtin_prefetch(&term_at(matcher, head->entries[i] >> TERM_SHIFT)->log_holders);
    float log_size = index_log_size(matcher);
    float squares[VIEWS] = {0};
    for (guint i = 0; i < head->term_count; i++)
        views_add(squares, head->entries[i], head->entries[i],
                  term_rarity(term_at(matcher, head->entries[i] >> TERM_SHIFT), log_size));
    for (guint view = 0; view < VIEWS; view++)
        record->lengths[view] = (guint16)MIN(sqrtf(squares[view]) * LENGTH_OF_ONE, G_MAXUINT16);
}

void index_measure(Matcher *matcher, guint32 record, gboolean is_new)
{
    measure(matcher, record_at(matcher, record));
    guint renewals = matcher->totals.texts < STEADY_TEXTS ? RENEWALS : 1;
    for (guint i = 0; is_new && i < renewals; i++) {
        matcher->totals.measured = (matcher->totals.measured + 1) % matcher->records.records->len;
        measure(matcher, record_at(matcher, matcher->totals.measured));
    }
}

void index_remove(Matcher *matcher, guint32 record, guint32 offset)
{
    const Passage *passage = pool_at(matcher->texts, offset);
    for (guint i = 0; i < passage->term_count; i++) {
        Term *term = term_at(matcher, passage->entries[i] >> TERM_SHIFT);
        if (is_posted(passage->entries[i]))
            list_remove(matcher->lists, &term->postings,
                        record << RECORD_SHIFT | (guint32)passage->source << SOURCE_SHIFT,
                        G_MAXUINT32 << SOURCE_SHIFT, matcher->totals.posting_depth);
        if (counts_as_holder(passage, passage->entries[i]))
            count_holder(term, passage->entries[i], -1);
    }
}
