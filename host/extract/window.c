#include "extract/window.h"

#include <string.h>

#include "extract/clean.h"

Window *window_new(void)
{
    Window *window = g_new(Window, 1);
    *window = (Window){.text = g_string_new(NULL), .numbers = line_numbers_new()};
    return window;
}

void window_free(Window *window)
{
    g_string_free(window->text, TRUE);
    line_numbers_free(window->numbers);
    g_free(window);
}

/* Cleans, in place, the lines that were open and that end just before `end`. A lone
 * carriage return ends a line, though it does not count as one. */
static void close_lines(Window *window, gsize end)
{
    GString *text = window->text;
    char *out = text->str + window->open_line;
    for (char *at = out, *stop = text->str + end; at < stop;) {
        char *lone = at;
        while ((lone = memchr(lone, '\r', stop - lone)) && lone + 1 < stop && lone[1] == '\n')
            lone++;
        if (lone)
            *lone = '\n';
        char *next = lone ? lone + 1 : stop;
        gsize length = clean_for_triggers(at, next - at);
        out = (char *)memmove(out, at, length) + length;
        if (lone)
            line_numbers_discount(window->numbers, out - 1 - text->str);
        at = next;
    }
    g_string_erase(text, out - text->str, text->str + end - out);
    window->open_line = out - text->str;
}

static void limit_open_line(Window *window)
{
    char *line = window->text->str + window->open_line;
    /* The last byte may be half of a CRLF. */
    char *carriage_return = memrchr(line, '\r', window->text->len - window->open_line - 1);
    if (carriage_return) {
        close_lines(window, carriage_return + 1 - window->text->str);
    } else {
        g_string_truncate(window->text, window->open_line + MAX_RAW_LINE_BYTES);
        window->cutting = window->ever_cut = TRUE;
    }
}

void window_append(Window *window, const char *bytes, gsize length)
{
    const char *end = bytes + length;
    if (window->cutting && !(bytes = memchr(bytes, '\n', length)))
        return;
    window->cutting = FALSE;
    g_string_append_len(window->text, bytes, end - bytes);
    const char *newline = memrchr(bytes, '\n', end - bytes);
    if (newline)
        close_lines(window, window->text->len - (end - newline - 1));
    if (window->text->len - window->open_line > MAX_RAW_LINE_BYTES)
        limit_open_line(window);
}

void window_close(Window *window)
{
    close_lines(window, g_string_append_c(window->text, '\n')->len);
}

void window_take_tail(Window *window, const Window *earlier, gsize length)
{
    line_numbers_take_tail(window->numbers, earlier->numbers, length);
    g_string_append_len(g_string_truncate(window->text, 0), earlier->text->str + length,
                        (gssize)(earlier->text->len - length));
    window->open_line = earlier->open_line - length;
    window->cutting = earlier->cutting;
    window->ever_cut = earlier->ever_cut;
}

void window_clear(Window *window)
{
    g_string_truncate(window->text, 0);
    window->open_line = 0;
    window->cutting = FALSE;
    line_numbers_restart(window->numbers);
}

int window_line_number(Window *window, const char *at)
{
    return line_numbers_at(window->numbers, window->text->str, at - window->text->str);
}

const char *line_start(const char *floor, const char *at)
{
    const char *newline = memrchr(floor, '\n', at - floor);
    return newline ? newline + 1 : floor;
}

const char *line_after(const char *at, const char *end)
{
    const char *newline = memchr(at, '\n', end - at);
    return newline ? newline + 1 : end;
}
