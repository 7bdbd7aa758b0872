#include "match/facts/payload.h"

#include <string.h>

/* A section starts with a word that holds its length in bytes and, in the low bits, its number.
 * It ends with at least one zero byte, at a multiple of four. */
enum { LENGTH_SHIFT = 5, WORD = sizeof(guint32) };

G_STATIC_ASSERT(SECTIONS <= 1 << LENGTH_SHIFT && sizeof(PayloadHead) == WORD);

GByteArray *payload_new(PayloadHead head)
{
    return g_byte_array_append(g_byte_array_new(), (const guint8 *)&head, sizeof head);
}

void payload_add(GByteArray *payload, Section section, const void *bytes, gsize length)
{
    static const guint8 zeros[WORD];
    if (!length)
        return;
    guint32 label = length << LENGTH_SHIFT | section;
    g_byte_array_append(payload, (const guint8 *)&label, WORD);
    g_byte_array_append(payload, bytes, length);
    g_byte_array_append(payload, zeros, WORD - length % WORD);
}

void payload_add_name(GByteArray *payload, Section section, const char *name)
{
    payload_add(payload, section, name, name ? strlen(name) : 0);
}

void payload_add_names(GByteArray *payload, Section section, const GPtrArray *names)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (*name)
            g_string_append_len(joined, name, (gssize)strlen(name) + 1);
    }
    payload_add(payload, section, joined->str, joined->len);
}

void payload_add_texts(GByteArray *payload, const char *const *texts, gsize count)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    for (gsize i = 0; i < count; i++)
        g_string_append_c(g_string_append(joined, texts[i] ? texts[i] : ""), '\0');
    payload_add(payload, SECTION_DETAILS, joined->str, joined->len);
}

void payload_read(Payload *payload, GBytes *bytes)
{
    *payload = (Payload){0};
    gsize words = bytes ? g_bytes_get_size(bytes) / WORD : 0;
    if (!words)
        return;
    payload->copy = g_memdup2(g_bytes_get_data(bytes, NULL), words * WORD);
    memcpy(&payload->head, payload->copy, WORD);
    for (gsize at = 1; at < words;) {
        guint32 section = payload->copy[at] % (1 << LENGTH_SHIFT);
        guint32 length = payload->copy[at] >> LENGTH_SHIFT;
        const char *start = (const char *)&payload->copy[at + 1];
        at += length / WORD + 2;
        if (at > words || section >= SECTIONS || start[length])
            return;
        payload->sections[section] = start;
        payload->lengths[section] = length;
    }
}

void payload_clear(Payload *payload)
{
    g_free(payload->copy);
}

const char *payload_name(const Payload *payload, Section section, const char *previous)
{
    const char *first = payload->sections[section];
    if (!previous)
        return first;
    const char *next = previous + strlen(previous) + 1;
    return next < first + payload->lengths[section] ? next : NULL;
}

void payload_texts(const Payload *payload, const char **texts, gsize count)
{
    const char *text = payload_name(payload, SECTION_DETAILS, NULL);
    for (gsize i = 0; i < count; i++) {
        texts[i] = text ? text : "";
        text = text ? payload_name(payload, SECTION_DETAILS, text) : NULL;
    }
}
