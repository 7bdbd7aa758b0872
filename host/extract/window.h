/* The part of a text that is in memory, with its whole lines cleaned enough to find triggers in. */
#pragma once

#include "extract/line_numbers.h"

enum { MAX_RAW_LINE_BYTES = 256 * 1024 };

typedef struct {
    GString *text;
    gsize open_line; /* where the whole lines end */
    LineNumbers *numbers;
    gboolean cutting; /* the open line is too long */
    gboolean ever_cut;
} Window;

Window *window_new(void);
void window_free(Window *window);
/* The bytes may end anywhere. */
void window_append(Window *window, const char *bytes, gsize length);
/* Ends the open line. */
void window_close(Window *window);
/* Makes the window go on from `earlier`, less its first `length` bytes, which are whole lines. */
void window_take_tail(Window *window, const Window *earlier, gsize length);
/* What is appended next is line 1 of another text. */
void window_clear(Window *window);
/* The number of the line that `at` is in, where the window's first is 1. */
int window_line_number(Window *window, const char *at);

/* The start of the line that `at` is in, or `floor` if that is later. */
const char *line_start(const char *floor, const char *at);
/* The start of the next line, or `end`. */
const char *line_after(const char *at, const char *end);
