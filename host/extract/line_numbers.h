/* Which line of a window a place in it is on. Only line feeds count. */
#pragma once

#include <glib.h>

typedef struct LineNumbers LineNumbers;

LineNumbers *line_numbers_new(void);
void line_numbers_free(LineNumbers *numbers);
/* The window's start is now that of line 1. */
void line_numbers_restart(LineNumbers *numbers);
/* The line feed at `place`, which lies after any earlier such one, was a carriage return. */
void line_numbers_discount(LineNumbers *numbers, gsize place);
/* Quick when `place` is near the last one asked for. */
int line_numbers_at(LineNumbers *numbers, const char *window, gsize place);
/* Starts `numbers` afresh, for a window that holds `earlier`'s from `place` on. */
void line_numbers_take_tail(LineNumbers *numbers, const LineNumbers *earlier, gsize place);
