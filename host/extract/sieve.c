#include "extract/sieve.h"

#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "extract/clues.h"

enum { BLOCK = 32, REACH = BLOCK + CLUE_BYTES - 1, NIBBLES = 16 };

/* Each clue has a bit, which it may share. A table says which clues allow a byte at a place. */
struct Sieve {
    int shortest; /* of the clues' lengths */
    guint8 by_low_nibble[CLUE_BYTES][NIBBLES];
    guint8 by_high_nibble[CLUE_BYTES][NIBBLES];
    guint32 by_byte[256][CLUE_BYTES];
};

static void allow(Sieve *sieve, guint clue, int place, guint byte)
{
    sieve->by_low_nibble[place][byte % NIBBLES] |= 1U << clue % 8;
    sieve->by_high_nibble[place][byte / NIBBLES] |= 1U << clue % 8;
    sieve->by_byte[byte][place] |= 1U << clue % 32;
}

Sieve *sieve_new(const char *source)
{
    g_autoptr(GArray) clues = clues_of(source);
    if (!clues)
        return NULL;
    Sieve *sieve = g_new0(Sieve, 1);
    sieve->shortest = CLUE_BYTES;
    for (guint i = 0; i < clues->len; i++) {
        const Clue *clue = &g_array_index(clues, Clue, i);
        sieve->shortest = MIN(sieve->shortest, clue->length);
        for (int place = 0; place < CLUE_BYTES; place++)
            for (guint word = 0; word < 4; word++)
                for (guint64 bits = place < clue->length ? clue->places[place].bits[word] : ~0ULL;
                     bits; bits &= bits - 1)
                    allow(sieve, i, place, 64 * word + __builtin_ctzll(bits));
    }
    return sieve;
}

/* A short clue allows anything after it, so NULs may stand for the bytes past the end. */
static inline gboolean starts_clue(const Sieve *sieve, const char *at, const char *end)
{
    guint32 clues = G_MAXUINT32;
    for (int place = 0; place < CLUE_BYTES; place++)
        clues &= sieve->by_byte[place < end - at ? (guchar)at[place] : 0][place];
    return clues != 0;
}

static inline const char *find_plainly(const Sieve *sieve, const char *at, const char *end)
{
    for (; end - at >= sieve->shortest; at++)
        if (starts_clue(sieve, at, end))
            return at;
    return NULL;
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))

AVX2 static inline __m256i look_up(const guint8 *table, __m256i nibbles)
{
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
                               _mm256_and_si256(nibbles, _mm256_set1_epi8(NIBBLES - 1)));
}

/* A bit for each of a block's places where a clue may start, as far as nibbles can tell. */
AVX2 static inline guint32 likely_places(const Sieve *sieve, const char *block)
{
    __m256i clues = _mm256_set1_epi8(-1);
    for (int place = 0; place < CLUE_BYTES; place++) {
        __m256i bytes = _mm256_loadu_si256((const void *)(block + place));
        clues &= look_up(sieve->by_low_nibble[place], bytes) &
                 look_up(sieve->by_high_nibble[place], _mm256_srli_epi16(bytes, 4));
    }
    return ~(guint32)_mm256_movemask_epi8(_mm256_cmpeq_epi8(clues, _mm256_setzero_si256()));
}

static inline const char *first_confirmed(const Sieve *sieve, const char *block, guint32 places,
                                          const char *end)
{
    for (; places; places &= places - 1)
        if (starts_clue(sieve, block + __builtin_ctz(places), end))
            return block + __builtin_ctz(places);
    return NULL;
}

AVX2 static const char *find_in_blocks(const Sieve *sieve, const char *at, const char *end)
{
    gssize length = end - at;
    if (length < sieve->shortest)
        return NULL;
    if (length < REACH) {
        char padded[REACH] = {0};
        guint32 places = likely_places(sieve, memcpy(padded, at, length));
        const char *found = first_confirmed(sieve, at, places & (((guint64)1 << length) - 1), end);
        return found || length <= BLOCK ? found : find_plainly(sieve, at + BLOCK, end);
    }
    /* The last block overlaps the one before. */
    for (const char *last = end - REACH;; at += MIN(BLOCK, last - at)) {
        const char *found = first_confirmed(sieve, at, likely_places(sieve, at), end);
        if (found)
            return found;
        if (at == last)
            return find_plainly(sieve, at + BLOCK, end);
    }
}
#endif

const char *sieve_find(const Sieve *sieve, const char *at, const char *end)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return find_in_blocks(sieve, at, end);
#endif
    return find_plainly(sieve, at, end);
}
