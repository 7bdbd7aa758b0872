#include "store/text_sketches.h"

#include <string.h>

enum { TEXT_BYTES_PER_CELL = 64, LEAST_CELLS = 4 };

/* Returns the hash of the next word and moves past it, or returns 0 at the end. */
static inline guint64 next_word(const char **text)
{
    const char *at = *text;
    while (*at && !is_in_word(*at))
        at++;
    guint64 hash = 0;
    for (; is_in_word(*at); at++)
        hash = hash * 33 + (guchar)*at;
    *text = at;
    hash *= G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* A word sets three bits of one 64-bit cell. */
static gsize cell_of(guint64 word, gsize cells)
{
    return (word >> 32) * cells >> 32;
}

static guint64 bits_of(guint64 word)
{
    const guint64 bit = 1;
    return GUINT64_TO_LE(bit << (word & 63) | bit << (word >> 6 & 63) | bit << (word >> 12 & 63));
}

/* The body, and then each piece's. */
static const char *text_of(const Report *report, guint place)
{
    const char *text = place ? ((Piece *)report->pieces->pdata[place - 1])->body : report->body;
    return text ? text : "";
}

void text_sketch_put(Store *store, const Report *report)
{
    gsize length = 0;
    for (guint i = 0; i <= report->pieces->len; i++)
        length += strlen(text_of(report, i));
    gsize count = LEAST_CELLS + length / TEXT_BYTES_PER_CELL;
    guint64 *cells = g_new0(guint64, count);
    for (guint i = 0; i <= report->pieces->len; i++) {
        const char *text = text_of(report, i);
        for (guint64 word; (word = next_word(&text));)
            cells[cell_of(word, count)] |= bits_of(word);
    }
    g_autoptr(GBytes) sketch = g_bytes_new_take(cells, count * sizeof *cells);
    gint64 key = store_number(store, "SELECT key FROM reports WHERE id = ?", "s", report->id);
    store_run(store, "REPLACE INTO text_sketches VALUES (?, ?, ?, ?)", "iisb", key,
              report->created_at, report->project, sketch);
}

void text_sketch_remove(Store *store, const char *id)
{
    store_run(store, "DELETE FROM text_sketches WHERE key = (SELECT key FROM reports WHERE id = ?)",
              "s", id);
}

static gboolean may_have_all(const void *sketch, gsize size, void *context)
{
    const GArray *words = context;
    guint64 cell;
    gsize cells = size / sizeof cell;
    for (guint i = 0; i < words->len && cells; i++) {
        guint64 word = g_array_index(words, guint64, i);
        memcpy(&cell, (const char *)sketch + cell_of(word, cells) * sizeof cell, sizeof cell);
        if (bits_of(word) & ~cell)
            return FALSE;
    }
    return words->len > 0;
}

GPtrArray *text_sketch_candidates(Store *store, const char *line, const char *project, int most)
{
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint64 word; (word = next_word(&line));)
        g_array_append_val(words, word);
    return store_names(
        store,
        "SELECT id FROM (SELECT key, time FROM text_sketches WHERE passes(?1, sketch)"
        "  AND (?2 IS NULL OR project = ?2) ORDER BY time DESC LIMIT ?3)"
        " CROSS JOIN reports USING (key)",
        "tsn", &(ValueTest){may_have_all, words}, project, most);
}
