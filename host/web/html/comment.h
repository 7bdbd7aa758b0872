/* The bot's own writing, as HTML. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Shows the text of one of the bot's comments as its readers see it. HTML in it stays text. */
void comment_html(GString *html, const json_t *text);
/* Shows a plain sentence, with what it has in backticks as code. */
void quoted_html(GString *html, const json_t *text);
/* Shows a reason from reason_new, with what it quotes as code and its reports as links. */
void reason_html(GString *html, const json_t *text);
