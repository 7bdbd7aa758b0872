#include "match/facts/form.h"

#include <string.h>

#include "match/index/arena.h"

enum { BYTES_READ = 32768, LONGEST_HEADING = 160, LONGEST_LABEL = 24, LONGEST_ANSWER = 100 };

typedef struct {
    const char *start;
    gsize length;
} Span;

static Span trimmed(Span span, const char *bytes)
{
    while (span.length && strchr(bytes, *span.start))
        span = (Span){span.start + 1, span.length - 1};
    while (span.length && strchr(bytes, span.start[span.length - 1]))
        span.length--;
    return span;
}

static gboolean starts_with(Span span, const char *prefix)
{
    return span.length >= strlen(prefix) && memcmp(span.start, prefix, strlen(prefix)) == 0;
}

/* One # is left alone, since crash logs and scripts start their lines so. */
static gboolean is_heading(Span line)
{
    gsize marks = strspn(line.start, "#");
    gboolean is_bold =
        starts_with(line, "**") && line.length > 4 &&
        memmem(line.start + 2, line.length - 2, "**", 2) == line.start + line.length - 2;
    return line.length <= LONGEST_HEADING && (is_bold || (marks > 1 && line.start[marks] == ' '));
}

/* What is in the box of a list's item, or 0 if it has none. */
static char box_of(Span line)
{
    gboolean has_box = line.length > 5 && strchr("-*+", *line.start) && line.start[1] == ' ' &&
                       line.start[2] == '[' && line.start[4] == ']';
    return has_box ? line.start[3] : '\0';
}

static gboolean asks_for_component(Span label)
{
    static const char *const nouns[] = {"component", "area", "subsystem"};
    for (gsize at = 0; at < label.length; at++) {
        for (gsize i = 0; i < G_N_ELEMENTS(nouns); i++)
            if ((at == 0 || !g_ascii_isalnum(label.start[at - 1])) &&
                g_ascii_strncasecmp(label.start + at, nouns[i], strlen(nouns[i])) == 0)
                return !g_strstr_len(label.start, (gssize)label.length, "ersion");
    }
    return FALSE;
}

static void take_answer(Form *form, Span answer)
{
    answer = trimmed(answer, " \t*`");
    if (!form->component && answer.length && answer.length <= LONGEST_ANSWER)
        form->component = g_strndup(answer.start, answer.length);
}

/* "Component: GC", on one line. */
static void read_short_field(Form *form, Span line)
{
    const char *colon = memchr(line.start, ':', MIN(line.length, LONGEST_LABEL));
    if (colon && colon[1] && strchr(" *", colon[1]) &&
        asks_for_component((Span){line.start, colon - line.start}))
        take_answer(form, (Span){colon + 1, line.start + line.length - colon - 1});
}

Form form_read(const char *text)
{
    Form form = {0};
    if (!text)
        return form;
    const char *end = text + strnlen(text, BYTES_READ);
    GString *written = g_string_sized_new(end - text + 1);
    gboolean in_field = FALSE;
    gboolean in_code = FALSE;
    gboolean comments_close = TRUE;
    for (const char *at = text; at < end;) {
        const char *newline = memchr(at, '\n', end - at);
        Span line = trimmed((Span){at, (newline ? newline : end) - at}, " \t\r");
        at = newline ? newline + 1 : end;
        in_code ^= starts_with(line, "```");
        if (!in_code && comments_close && starts_with(line, "<!--")) {
            const char *close = memmem(line.start, end - line.start, "-->", 3);
            comments_close = close != NULL;
            at = close ? close + 3 : at;
        } else if (!in_code && is_heading(line)) {
            in_field = asks_for_component(line);
            read_short_field(&form, line);
        } else if (line.length && box_of(line) != ' ' && !starts_with(line, "_No response_")) {
            g_string_append_c(g_string_append_len(written, line.start, (gssize)line.length), '\n');
            if (in_field && !in_code)
                take_answer(&form, box_of(line) ? (Span){line.start + 5, line.length - 5} : line);
            else if (!in_code)
                read_short_field(&form, line);
            in_field = FALSE;
        }
    }
    form.written = g_string_free(written, FALSE);
    return form;
}

/* The whole answer is also one term, so that a project can learn what it means. */
void form_describe(const Form *form, GByteArray *payload, TermSet *terms)
{
    const char *answer = form->component;
    if (!answer)
        return;
    TermSet words = {0};
    terms_add_words(&words, answer);
    guint32 keys[MAX_TERMS];
    guint count = 0;
    for (guint i = 0; i < words.count; i++)
        if (entry_class(words.entries[i]) == TERM_WORD)
            keys[count++] = entry_key(words.entries[i]);
    payload_add(payload, SECTION_FORM_WORDS, keys, count * sizeof *keys);
    terms_add_key(terms, term_key(hash_name(answer), TERM_PHRASE), MARK_TITLE | MARK_OPENING);
}

void form_clear(Form *form)
{
    g_free(form->written);
    g_free(form->component);
}
