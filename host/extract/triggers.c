#include "extract/triggers.h"

#include <string.h>

/* Only every second place of a text is looked up, by a hash of the four bytes there. So a literal
 * is filed twice: under its rarest four bytes at an even place in it, and at an odd one. */
enum {
    GRAM = 4,
    STEP = 2,
    HASH_BITS = 17,
    WORDS = 1 << (HASH_BITS - 5),
    PROBES = 8,
};

typedef struct {
    const char *text;
    int length;
    int gram_at;
    guint next; /* in the same bucket; 0 ends the chain */
    guint owner;
} Entry;

struct Triggers {
    guint32 filled[WORDS]; /* a bit for each hash, small enough for the nearest cache */
    guint buckets[WORDS];
    GArray *entries;
};

static inline guint32 hash_at(const char *bytes)
{
    guint32 gram;
    memcpy(&gram, bytes, GRAM);
    return gram * 0x9E3779B1U >> (32 - HASH_BITS);
}

Triggers *triggers_new(void)
{
    Triggers *triggers = g_new0(Triggers, 1);
    triggers->entries = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Entry)), 1);
    return triggers;
}

void triggers_free(Triggers *triggers)
{
    g_array_unref(triggers->entries);
    g_free(triggers);
}

static int gram_rarity(const char *gram)
{
    static const char common_first[] = " 0e1t2aos/.inr:-lcdu_pm";
    int score = 0;
    for (int i = 0; i < GRAM; i++) {
        const char *place = strchr(common_first, gram[i]);
        score += place ? (int)(place - common_first) : g_ascii_islower(gram[i]) ? 26 : 32;
    }
    return score;
}

static void file_entry(Triggers *triggers, const char *gram, Entry entry)
{
    guint32 hash = hash_at(gram), bucket = hash / 32;
    entry.next = triggers->buckets[bucket];
    triggers->buckets[bucket] = triggers->entries->len;
    triggers->filled[bucket] |= 1U << hash % 32;
    g_array_append_val(triggers->entries, entry);
}

void triggers_add(Triggers *triggers, const char *literal, guint owner)
{
    int length = (int)strlen(literal);
    g_assert(length >= SHORTEST_TRIGGER);
    for (int parity = 0; parity < STEP && parity + GRAM <= length; parity++) {
        int best = parity;
        for (int at = parity; at + GRAM <= length; at += STEP)
            if (gram_rarity(literal + at) > gram_rarity(literal + best))
                best = at;
        file_entry(triggers, literal + best, (Entry){literal, length, best, 0, owner});
    }
    /* The shortest has no four bytes at an odd place, so it is filed with each that may follow. */
    for (int byte = 0; length == GRAM && byte <= G_MAXUINT8; byte++)
        file_entry(triggers, (char[]){literal[1], literal[2], literal[3], (char)byte},
                   (Entry){literal, length, 1, 0, owner});
}

static void add_owner(GArray *owners, guint owner)
{
    guint place = 0;
    while (place < owners->len && g_array_index(owners, guint, place) < owner)
        place++;
    if (place == owners->len || g_array_index(owners, guint, place) != owner)
        g_array_insert_val(owners, place, owner);
}

/* Whether a literal's filed bytes are at `at`. `owners` may be NULL. */
static gboolean confirm(const Triggers *triggers, const char *start, const char *at,
                        const char *end, GArray *owners)
{
    gboolean found = FALSE;
    for (guint i = triggers->buckets[hash_at(at) / 32]; i;) {
        const Entry *entry = &g_array_index(triggers->entries, Entry, i);
        if (at - start >= entry->gram_at && end - at >= entry->length - entry->gram_at &&
            at[-entry->gram_at] == *entry->text &&
            memcmp(at - entry->gram_at, entry->text, entry->length) == 0) {
            found = TRUE;
            if (owners)
                add_owner(owners, entry->owner);
        }
        i = entry->next;
    }
    return found;
}

/* The answer is the lowest bit. */
static inline guint32 probe(const Triggers *triggers, const char *at)
{
    guint32 hash = hash_at(at);
    return triggers->filled[hash / 32] >> hash % 32;
}

static inline const char *next_candidate(const Triggers *triggers, const char *at, const char *end)
{
    for (; end - at >= PROBES * STEP + GRAM; at += PROBES * STEP) {
        guint any = 0;
#pragma GCC unroll 8
        for (int i = 0; i < PROBES; i++)
            any |= probe(triggers, at + i * STEP);
        if (any & 1)
            break;
    }
    for (; end - at >= GRAM; at += STEP)
        if (probe(triggers, at) & 1)
            return at;
    return NULL;
}

const char *triggers_find(const Triggers *triggers, const char *start, const char *end)
{
    const char *at = start;
    while ((at = next_candidate(triggers, at, end)) && !confirm(triggers, start, at, end, NULL))
        at += STEP;
    return at;
}

void triggers_in(const Triggers *triggers, const char *text, GArray *owners)
{
    const char *end = text + strlen(text) + 1;
    g_array_set_size(owners, 0);
    for (const char *at = text; (at = next_candidate(triggers, at, end)); at += STEP)
        confirm(triggers, text, at, end, owners);
}
