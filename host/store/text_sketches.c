#include "store/text_sketches.h"

#include <string.h>

#include "extract/clean.h"
#include "model/text.h"
#include "store/store.h"

enum { TEXT_BYTES_PER_CELL = 64, LEAST_CELLS = 4 };
/* One word alone would let too many reports through. */
enum { LEAST_WORDS_TO_TRIM = 4 };

/* Its length in bytes, or 0. U+2000 to U+203F are spaces, dashes, curly quotes and the like. */
static int blank_at(const char *at)
{
    if ((guchar)*at <= ' ')
        return *at != '\n';
    return *at == '\xE2' && at[1] == '\x80' && at[2] ? 3 : 0;
}

char *text_as_searched(const char *text)
{
    char *searched = g_strdup(text), *out = searched;
    searched[clean_for_triggers(searched, strlen(searched))] = '\0';
    for (const char *at = searched; *at;) {
        int blank = blank_at(at);
        if (!blank)
            *out++ = (char)(g_ascii_isupper(*at) ? *at - 'A' + 'a' : *at);
        else if (out > searched && out[-1] != ' ')
            *out++ = ' ';
        at += MAX(blank, 1);
    }
    *out = '\0';
    return searched;
}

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

static void add_words(guint64 *cells, gsize count, const char *text)
{
    const char *at = text;
    for (guint64 word; (word = next_word(&at));)
        cells[cell_of(word, count)] |= bits_of(word);
    /* "\temp" is a folder, or JSON's tab before a word, so both readings count. */
    for (at = text; (at = strchr(at, '\\')); at++) {
        const char *rest = at + 2;
        if (at[1] && strchr("tnr", at[1]) && is_in_word(*rest)) {
            guint64 word = next_word(&rest);
            cells[cell_of(word, count)] |= bits_of(word);
        }
    }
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
        g_autofree char *text = text_as_searched(text_of(report, i));
        add_words(cells, count, text);
    }
    g_autoptr(GBytes) sketch = g_bytes_new_take(cells, count * sizeof *cells);
    gint64 key = store_report_key(store, report->id);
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

GPtrArray *text_sketch_candidates(Store *store, const char *line, const char *project, int most,
                                  guint *whole_count)
{
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint64 word; (word = next_word(&line));)
        g_array_append_val(words, word);
    g_autoptr(GArray) inner = g_array_copy(words);
    if (words->len >= LEAST_WORDS_TO_TRIM)
        g_array_set_size(g_array_remove_index(inner, 0), words->len - 2);
    const ValueTest has_inner = {may_have_all, inner}, has_all = {may_have_all, words};
    g_autoptr(Rows) rows =
        store_query(store,
                    "SELECT id, whole FROM (SELECT key, time, passes(?1, sketch) AS whole"
                    "  FROM text_sketches WHERE passes(?2, sketch) AND (?3 IS NULL OR project = ?3)"
                    "  ORDER BY whole DESC, time DESC LIMIT ?4)"
                    " CROSS JOIN reports USING (key) ORDER BY whole DESC",
                    "ttsn", &has_all, &has_inner, project, most);
    GPtrArray *ids = names_new();
    for (*whole_count = 0; rows_next(rows); *whole_count += rows_number(rows, 1) != 0)
        g_ptr_array_add(ids, g_strdup(rows_text(rows, 0)));
    return ids;
}
