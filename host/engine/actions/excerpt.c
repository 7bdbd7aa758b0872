/* Finds the lines of a stored text that show one failure, by reading it again. */
#include "engine/actions/actions.h"

#include "extract/lines.h"

enum { LINES_BEFORE = 2, MOST_LINES = 30 };

static char *lines_between(const char *text, int first, int end)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", end);
    g_autoptr(GString) excerpt = g_string_new(NULL);
    for (int number = 1; number < end && lines[number - 1]; number++)
        if (number >= first && (excerpt->len || *lines[number - 1]))
            g_string_append_printf(excerpt, "%s\n", lines[number - 1]);
    return g_strchomp(g_strdup(excerpt->str));
}

static char *excerpt_in(const Rules *rules, const Report *report, const char *text,
                        const char *fingerprint)
{
    g_autoptr(Piece) log = piece_new();
    log->attachment = TRUE;
    log->body = g_strdup(text);
    extract_piece_of(rules, NULL, report, log);
    int line = 0;
    for (guint i = 0; i < log->signatures->len && !line; i++) {
        const Signature *signature = log->signatures->pdata[i];
        line = g_str_equal(signature->fingerprint, fingerprint) ? signature->log_line : 0;
    }
    int first = line - LINES_BEFORE;
    int end = line + MOST_LINES;
    for (guint i = 0; i < log->signatures->len; i++) {
        int other = ((const Signature *)log->signatures->pdata[i])->log_line;
        if (other > line)
            end = MIN(end, other);
        else if (other < line)
            first = MAX(first, other + 1);
    }
    return line ? lines_between(text, first, end) : NULL;
}

/* A stored log is a row of excerpts, each with a mark that gives its place in the whole log. */
static char *excerpt_among(const Rules *rules, const Report *report, const char *text,
                           const char *fingerprint)
{
    g_autoptr(GRegex) mark =
        g_regex_new("^\\Q" EXCERPT_LINE "\\E.*\\n", G_REGEX_MULTILINE, 0, NULL);
    g_auto(GStrv) parts = g_strsplit(text, EXCERPT_BREAK "\n", -1);
    char *excerpt = NULL;
    for (char **part = parts; *part && !excerpt; part++) {
        g_autofree char *bare = g_regex_replace_literal(mark, *part, -1, 0, "", 0, NULL);
        excerpt = excerpt_in(rules, report, bare, fingerprint);
    }
    return excerpt;
}

/* The text with most of the stack: a crash file, before the console that names its first frame. */
char *excerpt_of(const Rules *rules, const Report *report, const Signature *signature)
{
    const char *best = report->evidence ? report->evidence : report->body;
    guint most = 0;
    for (guint i = 0; i < report->pieces->len; i++) {
        const Piece *piece = report->pieces->pdata[i];
        for (guint j = 0; piece->body && j < piece->signatures->len; j++) {
            const Signature *own = piece->signatures->pdata[j];
            if (own->frames->len + 1 > most &&
                g_str_equal(own->fingerprint, signature->fingerprint)) {
                best = piece->body;
                most = own->frames->len + 1;
            }
        }
    }
    return best ? excerpt_among(rules, report, best, signature->fingerprint) : NULL;
}
