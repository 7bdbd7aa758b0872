#include "extract/lines.h"

#include <string.h>

#include "extract/clean.h"

enum { LONGEST_PREFIX = 80, STAMP_BYTES = 32, MAX_BREAKS = 2, LONGEST_RETRIED_RUN = 32 };

typedef struct {
    const char *text;
    const char *raw;
    gboolean flagged;
    gboolean used;
} Line;

struct Lines {
    const char *start;
    const char *end;
    const char *raw_before; /* the raw text cleaned so far lies between these two */
    const char *raw_after;
    GArray *after;  /* of Line, from the first current one on */
    GArray *before; /* of Line, the nearest first */
    int current;
    int last_used;
    GArray *claims; /* of int, places in `after`, or negative for `before` */
    GStringChunk *storage;
    GString *cleaned;
    gboolean flagged; /* of `cleaned` */
};

Lines *lines_new(void)
{
    Lines *lines = g_new0(Lines, 1);
    lines->after = g_array_new(FALSE, FALSE, sizeof(Line));
    lines->before = g_array_new(FALSE, FALSE, sizeof(Line));
    lines->claims = g_array_new(FALSE, FALSE, sizeof(int));
    lines->storage = g_string_chunk_new(MAX_LINE_BYTES);
    lines->cleaned = g_string_new(NULL);
    return lines;
}

void lines_free(Lines *lines)
{
    g_array_unref(lines->after);
    g_array_unref(lines->before);
    g_array_unref(lines->claims);
    g_string_chunk_free(lines->storage);
    g_string_free(lines->cleaned, TRUE);
    g_free(lines);
}

static const char *skip_digits(const char *at)
{
    while (g_ascii_isdigit(*at))
        at++;
    return at;
}

/* Whether a line is its neighbour's prefix alone, and so was blank. Their numbers may differ. */
static gboolean is_bare_prefix(const char *text, const char *end, const char *neighbour)
{
    while (text < end) {
        if (g_ascii_isdigit(*text) && g_ascii_isdigit(*neighbour)) {
            text = skip_digits(text);
            neighbour = skip_digits(neighbour);
        } else if (*text++ != *neighbour++) {
            return FALSE;
        }
    }
    return *neighbour == ' ';
}

/* Lines with different time stamps were both printed. */
static gboolean start_alike(const Lines *lines, const char *first, const char *second)
{
    for (gsize i = 0; i < STAMP_BYTES && MAX(first, second) + i < lines->end; i++) {
        if (first[i] != second[i] || first[i] == '\n')
            return !g_ascii_isdigit(first[i]) || !g_ascii_isdigit(second[i]);
    }
    return TRUE;
}

static void add_line(Lines *lines, GArray *list, const char *text, gsize length, const char *raw)
{
    length = MIN(length, MAX_LINE_BYTES);
    const Line *neighbour = list->len ? &g_array_index(list, Line, list->len - 1) : NULL;
    const char *last = neighbour ? neighbour->text : "";
    if (length == 0 ||
        (neighbour && strncmp(last, text, length) == 0 && !last[length] &&
         start_alike(lines, neighbour->raw, raw)) ||
        (length <= LONGEST_PREFIX && is_bare_prefix(text, text + length, last)))
        return;
    Line line = {g_string_chunk_insert_len(lines->storage, text, (gssize)length), raw,
                 lines->flagged, FALSE};
    g_array_append_val(list, line);
}

static gsize next_length(const Lines *lines)
{
    const char *newline = memchr(lines->raw_after, '\n', lines->end - lines->raw_after);
    return (newline ? newline : lines->end) - lines->raw_after;
}

static gboolean clean_next(Lines *lines, GString *cleaned)
{
    gsize length = next_length(lines);
    gboolean flagged = clean_line(lines->raw_after, length, cleaned);
    lines->raw_after = MIN(lines->raw_after + length + 1, lines->end);
    return flagged;
}

static void pull_after(Lines *lines)
{
    const char *raw = lines->raw_after;
    lines->flagged = clean_next(lines, lines->cleaned);
    for (int breaks = 0; breaks < MAX_BREAKS &&
                         clean_is_wrapped(lines->cleaned, lines->raw_after, next_length(lines));
         breaks++) {
        g_autoptr(GString) rest = g_string_new(NULL);
        clean_next(lines, rest);
        g_string_append_printf(lines->cleaned, " %s", rest->str + strspn(rest->str, "> "));
    }
    for (const char *at = lines->cleaned->str, *stop; *at; at = *stop ? stop + 1 : stop) {
        stop = strchrnul(at, '\n');
        add_line(lines, lines->after, at, stop - at, raw);
    }
}

static void pull_before(Lines *lines)
{
    const char *stop = lines->raw_before - 1;
    const char *newline = memrchr(lines->start, '\n', stop - lines->start);
    lines->raw_before = newline ? newline + 1 : lines->start;
    lines->flagged = clean_line(lines->raw_before, stop - lines->raw_before, lines->cleaned);
    const char *text = strrchr(lines->cleaned->str, '\n');
    text = text ? text + 1 : lines->cleaned->str;
    add_line(lines, lines->before, text, strlen(text), lines->raw_before);
}

static Line *line_at(Lines *lines, int place)
{
    if (place < 0) {
        while ((int)lines->before->len < -place && lines->raw_before > lines->start)
            pull_before(lines);
        return -place <= (int)lines->before->len ? &g_array_index(lines->before, Line, -place - 1)
                                                 : NULL;
    }
    while ((int)lines->after->len <= place && lines->raw_after < lines->end)
        pull_after(lines);
    return place < (int)lines->after->len ? &g_array_index(lines->after, Line, place) : NULL;
}

const char *lines_get(Lines *lines, int offset)
{
    const Line *line = line_at(lines, lines->current + offset);
    return line ? line->text : NULL;
}

gboolean lines_is_flagged(Lines *lines, int offset)
{
    const Line *line = line_at(lines, lines->current + offset);
    return line && line->flagged;
}

gboolean lines_is_used(Lines *lines, int offset)
{
    const Line *line = line_at(lines, lines->current + offset);
    return line && line->used;
}

void lines_claim(Lines *lines, int offset)
{
    int place = lines->current + offset;
    if (line_at(lines, place))
        g_array_append_val(lines->claims, place);
}

gboolean lines_take(Lines *lines, int offset, Pattern *pattern, Groups *groups)
{
    if (!pattern_find(pattern, lines_get(lines, offset), groups))
        return FALSE;
    lines_claim(lines, offset);
    return TRUE;
}

gboolean lines_seek(Lines *lines, int from, int to, Pattern *pattern, Groups *groups)
{
    int step = to < from ? -1 : 1;
    for (int offset = from; offset != to + step; offset += step) {
        const char *line = lines_get(lines, offset);
        if (!line || g_str_equal(line, EXCERPT_BREAK))
            return FALSE;
        if (lines_take(lines, offset, pattern, groups))
            return TRUE;
    }
    return FALSE;
}

const char *lines_unprefixed(Lines *lines, int offset, const Groups *header)
{
    const char *line = lines_get(lines, offset);
    if (!line)
        return NULL;
    const char *prefix = header->text;
    const char *prefix_end = prefix + header->start[0];
    const char *rest = line;
    for (const char *at = line; prefix < prefix_end;) {
        if (g_ascii_isdigit(*prefix) && g_ascii_isdigit(*at)) {
            prefix = skip_digits(prefix);
            at = skip_digits(at);
        } else if (*prefix == *at) {
            prefix++;
            at++;
        } else {
            return *prefix == ' ' && !*at ? at : rest;
        }
        if (at[-1] == ' ' || prefix >= prefix_end)
            rest = at;
    }
    return rest;
}

static void reset(Lines *lines, const char *start, const char *at, const char *end)
{
    lines->start = start;
    lines->end = end;
    lines->raw_before = lines->raw_after = at;
    lines->current = lines->last_used = -1;
    g_array_set_size(lines->after, 0);
    g_array_set_size(lines->before, 0);
    g_string_chunk_clear(lines->storage);
}

void lines_open(Lines *lines, const char *start, const char *at, const char *end)
{
    reset(lines, start, at, end);
    pull_after(lines);
}

void lines_open_at_last(Lines *lines, const char *start, const char *end)
{
    reset(lines, start, end, end);
}

gboolean lines_advance(Lines *lines, const char *limit, const char **resume)
{
    while (++lines->current < (int)lines->after->len) {
        const Line *line = &g_array_index(lines->after, Line, lines->current);
        if (line->raw >= limit && lines->current > lines->last_used && line->raw != line[-1].raw) {
            *resume = line->raw;
            return FALSE;
        }
        if (!line->used)
            return TRUE;
    }
    *resume = lines->raw_after;
    return FALSE;
}

const char *lines_raw_at(Lines *lines, int offset)
{
    return line_at(lines, lines->current + (lines_get(lines, offset) ? offset : 0))->raw;
}

const char *lines_raw_end(const Lines *lines)
{
    return lines->end;
}

/* A long run that came to nothing is used up, or it would be read again from each of its lines. */
void lines_drop_claims(Lines *lines)
{
    if (lines->claims->len > LONGEST_RETRIED_RUN)
        lines_commit(lines, NULL, 0);
    g_array_set_size(lines->claims, 0);
}

static int compare_places(const void *first, const void *second)
{
    return *(const int *)first - *(const int *)second;
}

void lines_commit(Lines *lines, GString *excerpt, gsize most)
{
    g_array_sort(lines->claims, compare_places);
    const int *places = (const int *)(void *)lines->claims->data;
    for (guint i = 0; i < lines->claims->len; i++) {
        Line *line = line_at(lines, places[i]);
        line->used = TRUE;
        lines->last_used = MAX(lines->last_used, places[i]);
        if (excerpt && excerpt->len < most && (i == 0 || places[i] != places[i - 1]))
            g_string_append_c(g_string_append(excerpt, line->text), '\n');
    }
    g_array_set_size(lines->claims, 0);
}
