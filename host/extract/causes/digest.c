#include "extract/causes/digest.h"

#include <string.h>
#include <xxhash.h>

#include "extract/causes/cues.h"

enum { MAX_ALARMING = 3072, MAX_LAST = 1024, MAX_HASHES = MAX_ALARMING + MAX_LAST };

struct Digest {
    GHashTable *hashes;
    guint32 last[MAX_LAST]; /* a ring of those that later lines push out */
    guint alarming, others;
};

Digest *digest_new(void)
{
    Digest *digest = g_new0(Digest, 1);
    digest->hashes = g_hash_table_new(NULL, NULL);
    return digest;
}

void digest_free(Digest *digest)
{
    if (digest)
        g_hash_table_unref(digest->hashes);
    g_free(digest);
}

static gboolean has(const Digest *digest, guint32 hash)
{
    return g_hash_table_contains(digest->hashes, GUINT_TO_POINTER(hash));
}

static void add(Digest *digest, guint32 hash, gboolean alarming)
{
    if (alarming && digest->alarming < MAX_ALARMING) {
        digest->alarming++;
    } else {
        guint32 *slot = &digest->last[digest->others % MAX_LAST];
        if (digest->others++ >= MAX_LAST)
            g_hash_table_remove(digest->hashes, GUINT_TO_POINTER(*slot));
        *slot = hash;
    }
    g_hash_table_add(digest->hashes, GUINT_TO_POINTER(hash));
}

Digest *digest_from_text(const char *text)
{
    Digest *digest = digest_new();
    gsize length = 0;
    g_autofree guint32 *hashes = (void *)g_base64_decode(text, &length);
    for (gsize i = 0; i < MIN(length / sizeof *hashes, MAX_HASHES); i++)
        g_hash_table_add(digest->hashes, GUINT_TO_POINTER(GUINT32_FROM_LE(hashes[i])));
    return digest;
}

char *digest_to_text(const Digest *digest)
{
    guint32 hashes[MAX_HASHES];
    gsize count = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, digest->hashes);
    for (void *hash = NULL; g_hash_table_iter_next(&each, &hash, NULL);)
        hashes[count++] = GUINT32_TO_LE(GPOINTER_TO_UINT(hash));
    return g_base64_encode((const guchar *)hashes, count * sizeof *hashes);
}

static guint32 hash_of_line(const char *line)
{
    guint64 hash = 0;
    for (const char *at = line; *at; at += *at != '\0') {
        const char *word = at;
        gboolean varies = FALSE;
        for (; g_ascii_isalnum(*at) || *at == '_' || (guchar)*at > G_MAXINT8; at++)
            varies |= g_ascii_isdigit(*at);
        if (at > word && !varies)
            hash = XXH3_64bits_withSeed(word, at - word, hash);
    }
    return (guint32)hash;
}

static guint32 hash_of_failure(const char *fingerprint)
{
    return (guint32)XXH3_64bits(fingerprint, strlen(fingerprint));
}

void digest_add_line(Digest *digest, const char *line)
{
    guint32 hash = hash_of_line(line);
    if (!has(digest, hash))
        add(digest, hash, cues_weigh(line) > 0);
}

void digest_add_failure(Digest *digest, const char *fingerprint)
{
    if (!has(digest, hash_of_failure(fingerprint)))
        add(digest, hash_of_failure(fingerprint), TRUE);
}

gboolean digest_has_line(const Digest *digest, const char *line)
{
    return digest && has(digest, hash_of_line(line));
}

gboolean digest_has_failure(const Digest *digest, const char *fingerprint)
{
    return digest && has(digest, hash_of_failure(fingerprint));
}
