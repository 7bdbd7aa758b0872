#include "web/html/comment.h"

#include <md4c-html.h>
#include <string.h>

#include "model/reason.h"
#include "model/report.h"
#include "model/text.h"
#include "web/html/formats.h"

static void append_output(const MD_CHAR *text, MD_SIZE length, void *html)
{
    g_string_append_len(html, text, length);
}

static void append_markdown(GString *html, const char *text)
{
    md_html(text, strlen(text), append_output, html, MD_FLAG_NOHTML | MD_FLAG_TABLES, 0);
}

void comment_html(GString *html, const json_t *text)
{
    g_autofree char *comment = text_from_json(text);
    const char *body = comment + strcspn(comment, "\n");
    if (!g_str_has_prefix(comment, COMMENT_MARKER)) {
        g_string_append(html, "<p>");
        append_escaped(html, body + strspn(body, "\n"), -1);
        g_string_append(html, "</p>");
        return;
    }
    /* The one piece of HTML that the bot writes splits the text into advice, summary and details.
     */
    g_auto(GStrv) parts = g_regex_split_simple(
        "\n\n<details><summary>([\\w ,-]*)</summary>\n((?s).*)\n</details>\\z", body, 0, 0);
    append_markdown(html, parts[0]);
    if (g_strv_length(parts) < 3)
        return;
    g_string_append(html, "<details><summary>");
    append_escaped(html, parts[1], -1);
    g_string_append(html, "</summary>");
    append_markdown(html, parts[2]);
    g_string_append(html, "</details>");
}

void quoted_html(GString *html, const json_t *text)
{
    g_autofree char *sentence = text_from_json(text);
    g_auto(GStrv) parts = g_strsplit(sentence, "`", -1);
    for (gsize i = 0; parts[i]; i++) {
        gboolean quoted = i % 2 == 1;
        g_string_append(html, quoted ? "<code>" : "");
        append_escaped(html, parts[i], -1);
        g_string_append(html, quoted ? "</code>" : "");
    }
}

static void append_reason_part(ReasonPart part, const char *text, void *html)
{
    g_autofree char *address =
        part == REASON_REPORT ? g_uri_escape_string(text, NULL, FALSE) : NULL;
    if (address)
        g_string_append_printf(html, "<a href=\"report?id=%s\">", address);
    g_string_append(html, part == REASON_QUOTE ? "<code>" : "");
    append_escaped(html, text, -1);
    g_string_append(html, address ? "</a>" : part == REASON_QUOTE ? "</code>" : "");
}

void reason_html(GString *html, const json_t *text)
{
    g_autofree char *reason = text_from_json(text);
    reason_visit(reason, append_reason_part, html);
}
