/* The line cleaning that every format shares. */
#pragma once

#include "model/text.h"

/* The rest of a longer line is not read. */
enum { MAX_LINE_BYTES = 4096 };

/* Actions and Azure Pipelines put this before a line that they take for an error. */
#define ERROR_FLAG "##[error]"

/* A pattern for what cleaning may take from the middle of a word, or turn into a letter. */
#define CLEANED_FROM_WORDS "&#|\\x00|" TEXT_NUL "|\xEF\xBB\xBF|\xE2\x80\x8B"

/* Sets `cleaned` to the raw line less a CI service's prefix, colours, console notes, entities and
 * NULs, with single spaces. Where a paste lost its line breaks, they are put back. Returns whether
 * the prefix had ERROR_FLAG. */
gboolean clean_line(const char *raw, gsize length, GString *cleaned);
/* Undoes, in place and in whole lines, what can hide a trigger or a line's start: colours, console
 * notes and no-break spaces. Returns the new length. */
gsize clean_for_triggers(char *text, gsize length);
/* Whether a raw line could be the rest of a frame, whatever stands before it. */
gboolean clean_may_continue(const char *raw, gsize length);
/* Whether a mail client or a tracker broke a frame after a cleaned line, so that `next`, a raw line
 * before a newline or a NUL, holds its name or its arguments. */
gboolean clean_is_wrapped(const GString *line, const char *next, gsize length);
