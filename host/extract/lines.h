/* Cleaned lines around a place in raw text, made as they are asked for. Offsets count from the
 * current line. Blank lines and doubled lines are left out. */
#pragma once

#include "extract/pattern.h"

/* Stands between excerpts, and ends any stack. */
#define EXCERPT_BREAK "[…]"
/* Starts an excerpt, before the `log_line` of its failure and a closing bracket. */
#define EXCERPT_LINE "[…line "

typedef struct Lines Lines;

/* NULL outside the text. A line lasts as long as the current one. */
const char *lines_get(Lines *lines, int offset);
/* Matches a line, and on success takes it as part of the failure being read. */
gboolean lines_take(Lines *lines, int offset, Pattern *pattern, Groups *groups);
/* The same for the first line that matches, going from `from` to `to` in either direction. */
gboolean lines_seek(Lines *lines, int from, int to, Pattern *pattern, Groups *groups);
/* Whether the CI service flagged the line as an error. */
gboolean lines_is_flagged(Lines *lines, int offset);
/* Whether the line is part of a failure that was read before. */
gboolean lines_is_used(Lines *lines, int offset);
void lines_claim(Lines *lines, int offset);
/* A line less the prefix that it shares in shape with `header`'s line, such as a time stamp. */
const char *lines_unprefixed(Lines *lines, int offset, const Groups *header);

/* The rest is for the scanner. */
Lines *lines_new(void);
void lines_free(Lines *lines);
/* `at` is the start of a line between `start` and `end`. */
void lines_open(Lines *lines, const char *start, const char *at, const char *end);
/* Makes the text's last line the current one. */
void lines_open_at_last(Lines *lines, const char *start, const char *end);
/* Goes to the next line that has been cleaned and is part of no failure. If there is none, or if it
 * lies past `limit`, returns FALSE and sets `resume` to where scanning should go on. */
gboolean lines_advance(Lines *lines, const char *limit, const char **resume);
/* Where a line is in the raw text. One outside the text counts as the current line. */
const char *lines_raw_at(Lines *lines, int offset);
const char *lines_raw_end(const Lines *lines);
void lines_drop_claims(Lines *lines);
/* Marks the lines taken as used, and appends them to `excerpt` (unless NULL) up to `most` bytes. */
void lines_commit(Lines *lines, GString *excerpt, gsize most);
