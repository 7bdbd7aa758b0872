#include "match/remarks/prose.h"

#include <glib.h>
#include <string.h>

typedef struct {
    const char *open;
    const char *close;
    gboolean one_line;
} Enclosure;

static const Enclosure enclosures[] = {
    {"```", "```", FALSE},
    {"~~~", "~~~", FALSE},
    {"`", "`", TRUE},
    {"~~", "~~", TRUE},
    {"{{", "}}", TRUE},
    {"{code", "{code}", FALSE},
    {"{noformat", "{noformat}", FALSE},
    {"{quote}", "{quote}", FALSE},
    {"<pre>", "</pre>", FALSE},
    {"<code>", "</code>", FALSE},
    {"<blockquote>", "</blockquote>", FALSE},
    {"<!--", "-->", FALSE},
};

static gboolean starts_with(const char *text, const char *prefix)
{
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *end_of_enclosure(const char *inside, const Enclosure *enclosure)
{
    const char stops[] = {enclosure->close[0], enclosure->one_line ? '\n' : '\0', '\0'};
    for (const char *at = inside;; at++) {
        at += strcspn(at, stops);
        if (*at != enclosure->close[0])
            return at;
        if (starts_with(at, enclosure->close))
            return at + strlen(enclosure->close);
    }
}

/* Copies the character at `mark`, or leaves an ellipsis for what it opens. Returns what follows. */
static const char *take_mark(GString *prose, const char *mark)
{
    for (gsize i = 0; i < G_N_ELEMENTS(enclosures); i++) {
        const Enclosure *enclosure = &enclosures[i];
        if (starts_with(mark, enclosure->open)) {
            g_string_append(prose, enclosure->one_line ? "…" : "\n\n");
            return end_of_enclosure(mark + strlen(enclosure->open), enclosure);
        }
    }
    g_string_append_c(prose, *mark);
    return mark + 1;
}

static gboolean is_quoted_or_indented(const char *line)
{
    const char *words = line + strspn(line, " \t");
    if (starts_with(words, "```") || starts_with(words, "{"))
        return FALSE;
    return *words == '>' || starts_with(words, "bq.") || words - line >= 4 || *line == '\t';
}

char *prose_of(const char *text)
{
    GString *prose = g_string_sized_new(strlen(text));
    for (const char *at = text; *at;) {
        if ((at == text || at[-1] == '\n') && is_quoted_or_indented(at))
            at = strchrnul(at, '\n');
        gsize plain = strcspn(at, "\n`~{<");
        g_string_append_len(prose, at, (gssize)plain);
        at += plain;
        if (*at)
            at = take_mark(prose, at);
    }
    return g_string_free(prose, FALSE);
}
