#include "match/index/query.h"

#include <math.h>
#include <string.h>

#include "match/index/index.h"
#include "match/remarks/statements.h"

/* The most reports that hold a rare term. */
enum { RARE_HOLDERS = 5 };

Scratch *scratch_new(void)
{
    Scratch *scratch = g_new(Scratch, 1);
    *scratch = (Scratch){.sums = array_new(2 * sizeof(float), 0),
                         .touched = array_new(sizeof(guint32), 0),
                         .buckets = array_new(sizeof(guint16), 0),
                         .place_of_name = array_new(sizeof(guint16), 0)};
    return scratch;
}

void scratch_free(Scratch *scratch)
{
    array_free(scratch->sums);
    array_free(scratch->touched);
    array_free(scratch->buckets);
    array_free(scratch->place_of_name);
    g_free(scratch);
}

static guint find_place(const Query *query, guint32 term)
{
    guint at = (term * 0x9E3779B1U >> 16) % G_N_ELEMENTS(query->places);
    while (query->places[at] && query->entries[query->places[at] - 1] >> TERM_SHIFT != term)
        at = (at + 1) % G_N_ELEMENTS(query->places);
    return at;
}

static void read_terms(Query *query, const Payload *payload)
{
    const Matcher *matcher = query->matcher;
    const guint32 *keyed = payload->sections[SECTION_TERMS];
    guint is_known = query->own.order != 0;
    query->term_count = payload_term_count(payload);

    for (guint i = 0; i < query->term_count; i++)
        table_prefetch(matcher->term_numbers, entry_key(keyed[i]));
    for (guint i = 0; i < query->term_count; i++) {
        guint32 number = table_get(matcher->term_numbers, entry_key(keyed[i]));
        guint32 entry = number << TERM_SHIFT | keyed[i] % (1 << TERM_SHIFT);
        query->keys[i] = entry_key(keyed[i]);
        query->entries[i] = entry;
        query->rarities[i] = MAX(term_rarity(term_at(matcher, number), query->log_size), 0.01F);
        query->title_terms += entry & MARK_TITLE;
        views_add(query->squares, entry, entry, query->rarities[i]);
        if (!number)
            continue;
        query->rare[i] = term_at(matcher, number)->holders - is_known <= RARE_HOLDERS;
        query->filter[number % G_N_ELEMENTS(query->filter)] = TRUE;
        query->places[find_place(query, number)] = i + 1;
    }
}

static void read_failures(Query *query, const Payload *payload)
{
    query->failure_count = MIN(payload_failure_count(payload), MAX_QUERY_FAILURES);
    for (guint i = 0; i < query->failure_count; i++) {
        const HashedSignature *keyed =
            (const HashedSignature *)payload->sections[SECTION_FAILURES] + i;
        for (Anchor anchor = 0; anchor < ANCHORS; anchor++)
            query->anchors[i][anchor] = signature_anchor(keyed, anchor);
        query->failures[i] = signature_indexed(query->matcher, *keyed);
    }
}

static void read_numbers(Numbers *numbers, const Registry *registry, const Payload *payload,
                         Section section)
{
    for (const char *name = NULL;
         numbers->count < MAX_NUMBERS && (name = payload_name(payload, section, name));) {
        numbers->values[numbers->count] = registry_find(registry, name);
        numbers->count += numbers->values[numbers->count] != 0;
    }
}

/* Returns how many bytes it copied. */
static gsize copy_section(void *destination, gsize size, const Payload *payload, Section section)
{
    size = MIN(size, payload->lengths[section]);
    if (size)
        memcpy(destination, payload->sections[section], size);
    return size;
}

void query_init(Query *query, Matcher *matcher, const char *id, GBytes *filing, gint64 created,
                gint64 now)
{
    g_auto(Payload) payload;
    payload_read(&payload, filing);
    const Registry *people = &matcher->names[TASK_ASSIGNEES];
    *query = (Query){
        .matcher = matcher,
        .kind = payload.head.kind,
        .number = registry_find(&matcher->records, id),
        .own = *record_at(matcher, registry_find(&matcher->records, id)),
        .tracker = registry_find(&matcher->trackers, payload_name(&payload, SECTION_PROJECT, NULL)),
        .author = registry_find(people, payload_name(&payload, SECTION_AUTHOR, NULL)),
        .now = clock_time(now),
        .created = clock_time(created ? created : now),
        .log_size = index_log_size(matcher),
    };
    if (payload.lengths[SECTION_SKETCH] == sizeof(Sketch))
        query->title = *(const Sketch *)payload.sections[SECTION_SKETCH];
    const char *author = payload_name(&payload, SECTION_AUTHOR, NULL);
    if (author && !query->author && !payload.head.bot && !is_bot_name(author) &&
        g_strlcpy(query->stranger, author, sizeof query->stranger) < sizeof query->stranger)
        query->author = PERSON_STRANGER;
    read_terms(query, &payload);
    read_failures(query, &payload);
    query->place_count =
        copy_section(query->places_named, sizeof query->places_named, &payload, SECTION_PLACES) /
        sizeof(Place);
    query->form_word_count =
        copy_section(query->form_words, sizeof query->form_words, &payload, SECTION_FORM_WORDS) /
        sizeof(guint32);
    read_numbers(&query->references, &matcher->records, &payload, SECTION_REFERENCES);
    read_numbers(&query->claims, &matcher->records, &payload, SECTION_CLAIMS);
    read_numbers(&query->rejected, &matcher->records, &payload, SECTION_REJECTED);
    read_numbers(&query->mentions, people, &payload, SECTION_MENTIONS);
}

const char *query_name(const Query *query, Task task, guint32 name)
{
    if (task == TASK_ASSIGNEES && name == PERSON_STRANGER)
        return query->stranger;
    return registry_name(&query->matcher->names[task], name);
}

guint32 query_entry(const Query *query, guint32 term)
{
    guint place = query->places[find_place(query, term)];
    return place ? query->entries[place - 1] : 0;
}

gboolean numbers_reach(const Matcher *matcher, const Numbers *records, guint32 record)
{
    for (guint i = 0; i < records->count; i++)
        if (group_of(matcher, records->values[i]) == group_of(matcher, record))
            return TRUE;
    return FALSE;
}

typedef struct {
    guint32 entry; /* the other text's */
    guint index;   /* in the query */
} Shared;

static guint list_shared(const Query *query, const Record *other, Shared *shared)
{
    const Passage *head = passage_at(query->matcher, other->head);
    guint likely = 0;
    for (guint i = 0; i < head->term_count; i++) {
        shared[likely].entry = head->entries[i];
        likely += query->filter[(head->entries[i] >> TERM_SHIFT) % G_N_ELEMENTS(query->filter)];
    }
    guint count = 0;
    for (guint i = 0; i < likely; i++) {
        guint place = query->places[find_place(query, shared[i].entry >> TERM_SHIFT)];
        shared[count] = (Shared){shared[i].entry, place - 1};
        count += place != 0;
    }
    return count;
}

static float cosine_of(float product, const Query *query, const Record *other, guint view)
{
    float lengths = sqrtf(query->squares[view]) * (float)other->lengths[view] / LENGTH_OF_ONE;
    return product > 0 ? product / MAX(lengths, product) : 0;
}

float query_cosine(const Query *query, const Record *other)
{
    Shared shared[MAX_TERMS];
    guint count = list_shared(query, other, shared);
    float product = 0;
    for (const Shared *term = shared; term < shared + count; term++)
        product += entry_weight(term->entry) * entry_weight(query->entries[term->index]) *
                   query->rarities[term->index] * query->rarities[term->index];
    return cosine_of(product, query, other, VIEW_ALL);
}

static void add_shared(Overlap *overlap, const Query *query, Shared term)
{
    guint32 own = query->entries[term.index];
    float rarity = query->rarities[term.index];
    TermClass class = entry_class(own);
    float once = class == TERM_PHRASE ? rarity * rarity / 4 : rarity * rarity;
    views_add(overlap->cosines, own, term.entry, rarity);
    overlap->own_title_covered += once * (float)(own & MARK_TITLE);
    overlap->other_title_covered += once * (float)(term.entry & MARK_TITLE);
    overlap->own_text_covered += entry_weight(own) * entry_weight(own) * rarity * rarity;
    if (class == TERM_PHRASE) {
        overlap->shared_phrases += own & term.entry & MARK_TITLE;
        return;
    }
    gboolean is_rare = query->rare[term.index];
    overlap->shared_mass += rarity * rarity;
    overlap->rare_terms_shared += is_rare;
    overlap->rarest_shared = MAX(overlap->rarest_shared, rarity);
    if (own & term.entry & MARK_TITLE) {
        overlap->shared_title_mass += rarity;
        overlap->rare_title_words += is_rare;
        overlap->rarest_shared_in_titles = MAX(overlap->rarest_shared_in_titles, rarity);
    }
    if (is_rare && class == TERM_CODE && ((own | term.entry) & MARK_TITLE) &&
        !overlap->rare_identifier)
        overlap->rare_identifier = query->keys[term.index];
}

Overlap query_overlap(const Query *query, const Record *other)
{
    Overlap overlap = {0};
    Shared shared[MAX_TERMS];
    guint count = list_shared(query, other, shared);
    guint8 is_shared[MAX_TERMS] = {0};
    for (const Shared *term = shared; term < shared + count; term++) {
        is_shared[term->index] = TRUE;
        add_shared(&overlap, query, *term);
    }
    for (guint i = 0; i < query->title_terms; i++)
        if (!is_shared[i] && entry_class(query->entries[i]) != TERM_PHRASE)
            overlap.rarest_missing_from_title =
                MAX(overlap.rarest_missing_from_title, query->rarities[i]);
    for (guint view = 0; view < VIEWS; view++)
        overlap.cosines[view] = cosine_of(overlap.cosines[view], query, other, view);
    float other_title = (float)other->lengths[VIEW_TITLE] / LENGTH_OF_ONE;
    overlap.own_title_covered /= query->squares[VIEW_TITLE] + 1;
    overlap.other_title_covered /= MAX(other_title * other_title + 1, overlap.other_title_covered);
    overlap.own_text_covered /= query->squares[VIEW_ALL] + 1;
    return overlap;
}
