#include "match/facts/offsets.h"

#include <string.h>

#include "match/index/arena.h"

enum { MAX_SCANNED_BYTES = 16384, LOCATED_FRAMES = 6, SHORTEST_ADDRESS = 8, PAGE_BYTES = 4096 };

/* Reads "3  0xb797ac40" or "03 pc 0001ac40", which follow a frame's "#". */
static gboolean read_frame(const char *text, guint64 *number, guint64 *address)
{
    if (!g_ascii_isdigit(*text))
        return FALSE;
    char *at = NULL;
    *number = g_ascii_strtoull(text, &at, 10);
    at += strspn(at, " \t");
    if (strncmp(at, "0x", 2) != 0 && strncmp(at, "pc ", 3) != 0)
        return FALSE;
    char *end = NULL;
    *address = g_ascii_strtoull(at + 2, &end, 16);
    return end - (at + 2) >= SHORTEST_ADDRESS && *address >= PAGE_BYTES;
}

void offsets_add_terms(TermSet *terms, const char *text)
{
    if (!text)
        return;
    const char *end = text + strnlen(text, MAX_SCANNED_BYTES);
    guint32 previous = PAGE_BYTES;
    guint frames = 0;
    for (const char *at = text; frames < LOCATED_FRAMES && (at = memchr(at, '#', end - at));) {
        guint64 number = 0;
        guint64 address = 0;
        if (!read_frame(++at, &number, &address))
            continue;
        if (frames++ && !number)
            return;
        guint32 offset = address % PAGE_BYTES;
        terms_add_key(terms, term_key(hash_pair(PAGE_BYTES + previous, offset), TERM_FAILURE), 0);
        previous = offset;
    }
}
