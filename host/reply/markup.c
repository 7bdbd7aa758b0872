#include "reply/markup.h"

#include <string.h>

#include "model/report.h"
#include "model/text.h"

enum { MAX_INLINE_CHARACTERS = 140, MAX_FENCED_CHARACTERS = 200 };

/* Anything that Markdown, an autolink or an emoji code could make something of. */
static const char active_text[] =
    "[^\\p{L}\\p{N} ,;'\"()+=?!…./:_-]|://|www\\.|:[\\w+-]+:|\\b_|_\\b"
    "|\\w-\\d|[0-9a-f]{7}|\\.(com|org|net|io)\\b";

const char *markup_marker(CmMarkup markup)
{
    return markup == CM_MARKUP_MARKDOWN ? COMMENT_MARKER : "[crashmatch]";
}

char *markup_named_marker(CmMarkup markup, const char *name)
{
    return g_strdup_printf(markup == CM_MARKUP_MARKDOWN ? MARKER_START "%s -->" : "[crashmatch %s]",
                           name);
}

void write_words(Writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(writer->text, format, arguments);
    va_end(arguments);
}

void write_heading(Writer *writer, const char *words)
{
    write_words(writer, writer->markup == CM_MARKUP_MARKDOWN ? "**%s:** " : "%s: ", words);
}

/* GitHub acts on "Duplicate of #1", wherever it stands. */
static void break_duplicate_command(GString *text)
{
    for (char *at = text->str; (at = strcasestr(at, "duplicate of")); at++)
        at[strlen("duplicate")] = '-';
}

static char *tame(const Writer *writer, const char *text, guint characters)
{
    static const char *const everywhere[][2] = {{"`", "'"},
                                                {"|", "¦"},
                                                {"<!--", "<! --"},
                                                {"[crashmatch", "(crashmatch"},
                                                {"[/crashmatch", "(/crashmatch"}};
    /* A server may show plain text as HTML. */
    static const char *const in_plain_text[][2] = {{"<", "‹"}, {">", "›"}, {"://", ": //"}};
    g_autofree char *hidden = redact(writer->redactor, text);
    g_autofree char *line = text_one_line(hidden, characters);
    GString *tamed = g_string_new(line);
    for (gsize i = 0; i < G_N_ELEMENTS(everywhere); i++)
        g_string_replace(tamed, everywhere[i][0], everywhere[i][1], 0);
    for (gsize i = 0; writer->markup == CM_MARKUP_PLAIN && i < G_N_ELEMENTS(in_plain_text); i++)
        g_string_replace(tamed, in_plain_text[i][0], in_plain_text[i][1], 0);
    break_duplicate_command(tamed);
    return g_string_free(tamed, FALSE);
}

static void write_tamed_code(Writer *writer, const char *tamed)
{
    if (*tamed)
        write_words(writer, writer->markup == CM_MARKUP_MARKDOWN ? "`%s`" : "%s", tamed);
}

void write_code(Writer *writer, const char *text)
{
    g_autofree char *tamed = tame(writer, text, MAX_INLINE_CHARACTERS);
    write_tamed_code(writer, tamed);
}

void write_prose(Writer *writer, const char *text)
{
    g_autofree char *tamed = tame(writer, text, MAX_INLINE_CHARACTERS);
    if (g_regex_match_simple(active_text, tamed, G_REGEX_CASELESS, 0))
        write_tamed_code(writer, tamed);
    else
        g_string_append(writer->text, tamed);
}

void write_fenced_line(Writer *writer, const char *indent, const char *text)
{
    g_autofree char *tamed = tame(writer, text, MAX_FENCED_CHARACTERS);
    write_words(writer, "%s%s\n", indent, tamed);
}

void write_link(Writer *writer, const char *label, const char *url)
{
    if (!url || !(g_str_has_prefix(url, "https://") || g_str_has_prefix(url, "http://"))) {
        write_code(writer, label);
        return;
    }
    g_autofree char *hidden = redact(writer->redactor, url);
    g_autofree char *address = g_uri_escape_string(hidden, "!#$%&+,/:;=?@", FALSE);
    g_autofree char *shown = tame(writer, label, MAX_INLINE_CHARACTERS);
    g_autofree char *tamed = g_strdup(*shown ? shown : "link");
    if (writer->markup == CM_MARKUP_PLAIN)
        write_words(writer, "%s %s", tamed, address);
    else if (g_regex_match_simple("^[\\w#/ .:-]+$", tamed, 0, 0) && !strstr(tamed, "://"))
        write_words(writer, "[%s](%s)", tamed, address);
    else
        write_words(writer, "[`%s`](%s)", g_strdelimit(tamed, "[]", ' '), address);
}
