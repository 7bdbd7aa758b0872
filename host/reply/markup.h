/* Writes text so that what a stranger wrote stays text: it mentions nobody, links nothing, adds no
 * HTML and cannot pass for the marker. */
#pragma once

#include <crashmatch/plugin.h>

#include "reply/redact.h"

typedef struct {
    GString *text;
    CmMarkup markup;
    Redactor *redactor;
} Writer;

/* The first line of every comment. */
const char *markup_marker(CmMarkup markup);
/* That of an issue or a note, which tells it from the bot's other texts. The caller frees it. */
char *markup_named_marker(CmMarkup markup, const char *name);

/* The bot's own words. */
void write_words(Writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
void write_heading(Writer *writer, const char *words);
/* Strangers' text on one line: as code; as prose where that is harmless; and inside a fence. */
void write_code(Writer *writer, const char *text);
void write_prose(Writer *writer, const char *text);
void write_fenced_line(Writer *writer, const char *indent, const char *text);
/* `label` is strangers' text. An address that is not HTTP is left out. */
void write_link(Writer *writer, const char *label, const char *url);
