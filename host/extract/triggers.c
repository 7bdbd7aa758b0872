#include "extract/triggers.h"

#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Only every second place of a text is looked up, by a hash of the four bytes there. So a literal
 * is filed twice: under its rarest four bytes at an even place in it, and at an odd one. */
enum {
    GRAM = 4,
    STEP = 2,
    HASH_BITS = 22,
    WORDS = 1 << (HASH_BITS - 10),
    BLOCK = 32,
    BATCH = 16, /* blocks */
};

typedef struct {
    const char *text;
    guint32 gram;
    int length;
    int place;  /* of the gram in the text */
    guint next; /* in the same bucket; 0 ends the chain */
    guint owner;
} Entry;

struct Triggers {
    guint32
        filled[WORDS]; /* two bits of a word for each hash, small enough for the nearest cache */
    guint buckets[WORDS];
    GArray *entries;
};

/* Only half of a gram's last byte counts, so that few grams stand for any byte there. */
static const guint32 gram_mask = GUINT32_FROM_LE(0x0FFFFFFF);
static const guint32 multiplier = 0x9E3779B1U;

static inline guint32 gram_at(const char *bytes)
{
    guint32 gram;
    memcpy(&gram, bytes, GRAM);
    return gram & gram_mask;
}

static inline guint32 hash_at(const char *bytes)
{
    return gram_at(bytes) * multiplier >> (32 - HASH_BITS);
}

static inline guint32 word_of(guint32 hash)
{
    return hash >> 10;
}

static inline guint32 bits_of(guint32 hash)
{
    return 1U << hash % 32 | 1U << hash / 32 % 32;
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

/* Whole words and their endings recur in any text, so four bytes that span two words are rarer. */
static int gram_rarity(const char *gram)
{
    static const char common_first[] = " 0e1t2aos/.inr:-lcdu_pm";
    static const char *const common_starts[] = {"ng ", "ed ", "ion", "ing", "est", "Tes",
                                                "tes", " te", " Te", "jav", "rro", "Err"};
    int score = 0;
    for (int i = 0; i < GRAM; i++) {
        const char *place = strchr(common_first, gram[i]);
        score += place ? (int)(place - common_first) : g_ascii_islower(gram[i]) ? 26 : 32;
        if (i && g_ascii_isalpha(gram[i]) != g_ascii_isalpha(gram[i - 1]))
            score += i == GRAM / 2 ? 45 : 30;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(common_starts); i++)
        if (memcmp(gram, common_starts[i], GRAM - 1) == 0)
            return 0;
    return score;
}

static void file_entry(Triggers *triggers, const char *gram, Entry entry)
{
    guint32 hash = hash_at(gram), bucket = word_of(hash);
    entry.gram = gram_at(gram);
    entry.next = triggers->buckets[bucket];
    triggers->buckets[bucket] = triggers->entries->len;
    triggers->filled[bucket] |= bits_of(hash);
    g_array_append_val(triggers->entries, entry);
}

void triggers_add(Triggers *triggers, const char *literal, guint owner)
{
    int length = (int)strlen(literal);
    g_assert(length >= SHORTEST_TRIGGER);
    for (int parity = 0; parity < STEP; parity++) {
        int best = parity, rarest = -1, at = parity;
        for (; at + GRAM <= length; at += STEP) {
            int rarity = gram_rarity(literal + at);
            best = rarity > rarest ? at : best;
            rarest = MAX(rarity, rarest);
        }
        /* With no four bytes that are any good, the last three are filed with each that may follow.
         */
        if (rarest > 0 || at + GRAM - 1 != length) {
            file_entry(triggers, literal + best, (Entry){literal, 0, length, best, 0, owner});
            continue;
        }
        for (int byte = 0; byte <= 0x0F; byte++)
            file_entry(triggers,
                       (char[]){literal[at], literal[at + 1], literal[at + 2], (char)byte},
                       (Entry){literal, 0, length, at, 0, owner});
    }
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
static inline gboolean confirm(const Triggers *triggers, const char *start, const char *at,
                               const char *end, GArray *owners)
{
    gboolean found = FALSE;
    for (guint i = triggers->buckets[word_of(hash_at(at))]; i;) {
        const Entry *entry = &g_array_index(triggers->entries, Entry, i);
        if (entry->gram == gram_at(at) && at - start >= entry->place &&
            end - at >= entry->length - entry->place && at[-entry->place] == *entry->text &&
            at[entry->length - entry->place - 1] == entry->text[entry->length - 1] &&
            memcmp(at - entry->place, entry->text, entry->length) == 0) {
            found = TRUE;
            if (owners)
                add_owner(owners, entry->owner);
        }
        i = entry->next;
    }
    return found;
}

/* A search returns the first place confirmed. With `owners`, it gathers them all instead. */
static const char *search_plainly(const Triggers *triggers, const char *start, const char *at,
                                  const char *end, GArray *owners)
{
    for (; end - at >= GRAM; at += STEP) {
        guint32 hash = hash_at(at);
        if (G_UNLIKELY(!(bits_of(hash) & ~triggers->filled[word_of(hash)])) &&
            confirm(triggers, start, at, end, owners) && !owners)
            return at;
    }
    return NULL;
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))

/* The hashes of the eight grams that lie end to end at `at`. */
AVX2 static inline __m256i hash_eight(const char *at)
{
    __m256i grams =
        _mm256_and_si256(_mm256_loadu_si256((const void *)at), _mm256_set1_epi32((int)gram_mask));
    return _mm256_srli_epi32(_mm256_mullo_epi32(grams, _mm256_set1_epi32((int)multiplier)),
                             32 - HASH_BITS);
}

/* The lowest bit of each four says whether that hash's word has both its bits. */
AVX2 static inline guint32 test_eight(__m256i hashes, __m256i words)
{
    const __m256i last_bit = _mm256_set1_epi32(31);
    __m256i first = _mm256_sllv_epi32(words, _mm256_andnot_si256(hashes, last_bit));
    __m256i second =
        _mm256_sllv_epi32(words, _mm256_andnot_si256(_mm256_srli_epi32(hashes, 5), last_bit));
    return (guint32)_mm256_movemask_epi8(_mm256_and_si256(first, second)) >> 3 & 0x11111111;
}

/* The words are fetched by plain loads, since the gather instruction is slow on many processors. */
AVX2 static const char *search_in_blocks(const Triggers *triggers, const char *start,
                                         const char *end, GArray *owners)
{
    __m256i hashes[BATCH * STEP];
    union {
        __m256i vectors[BATCH * STEP];
        guint32 singles[BATCH * BLOCK / STEP];
    } words;
    const char *at = start;
    /* Batches start small, since one trigger is often close behind another. */
    for (gssize blocks = 0; (blocks = MIN((end - at - STEP) / BLOCK, 2 * blocks + 2)) > 0;) {
        blocks = MIN(blocks, BATCH);
        for (gssize block = 0; block < blocks; block++) {
            for (gssize half = 0, i = block * STEP; half < STEP; half++, i++) {
                hashes[i] = hash_eight(at + block * BLOCK + half * STEP);
                words.vectors[i] = _mm256_srli_epi32(hashes[i], 10);
            }
        }
#pragma GCC unroll 16
        for (gssize i = 0; i < blocks * (BLOCK / STEP); i++)
            words.singles[i] = triggers->filled[words.singles[i]];
        for (gssize i = 0; i < blocks * STEP; i += STEP, at += BLOCK) {
            guint32 places = test_eight(hashes[i], words.vectors[i]) |
                             test_eight(hashes[i + 1], words.vectors[i + 1]) << STEP;
            for (; places; places &= places - 1) {
                const char *place = at + __builtin_ctz(places);
                if (confirm(triggers, start, place, end, owners) && !owners)
                    return place;
            }
        }
    }
    return search_plainly(triggers, start, at, end, owners);
}
#endif

static const char *search(const Triggers *triggers, const char *start, const char *end,
                          GArray *owners)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return search_in_blocks(triggers, start, end, owners);
#endif
    return search_plainly(triggers, start, start, end, owners);
}

const char *triggers_find(const Triggers *triggers, const char *start, const char *end)
{
    return search(triggers, start, end, NULL);
}

void triggers_in(const Triggers *triggers, const char *text, GArray *owners)
{
    g_array_set_size(owners, 0);
    search(triggers, text, text + strlen(text) + 1, owners);
}
