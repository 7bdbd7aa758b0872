#include "extract/sieve.h"

#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "extract/clues.h"

enum { BLOCK = 32, REACH = BLOCK + CLUE_BYTES - 1, NIBBLES = 16 };

/* Each clue has a bit, which it may share. A table says which clues allow a byte at a place. */
struct Sieve {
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
    Sieve *sieve = clues ? g_new0(Sieve, 1) : NULL;
    for (guint i = 0; clues && i < clues->len; i++) {
        const Clue *clue = &g_array_index(clues, Clue, i);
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

AVX2 static const char *find_in_blocks(const Sieve *sieve, const char *at, const char *end)
{
    for (gssize left = end - at, done = 0; left > 0; left -= BLOCK, done += BLOCK) {
        guint32 places = 0;
        if (G_LIKELY(left >= REACH)) {
            places = likely_places(sieve, at + done);
        } else {
            char padded[REACH] = {0};
            places =
                likely_places(sieve, memcpy(padded, at + done, left)) & (((guint64)1 << left) - 1);
        }
        for (; places; places &= places - 1)
            if (starts_clue(sieve, at + done + __builtin_ctz(places), end))
                return at + done + __builtin_ctz(places);
    }
    return NULL;
}
#endif

const char *sieve_find(const Sieve *sieve, const char *at, const char *end)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return find_in_blocks(sieve, at, end);
#endif
    for (; at < end; at++)
        if (starts_clue(sieve, at, end))
            return at;
    return NULL;
}
