#include "extract/line_numbers.h"

#include <string.h>

enum { BLOCK = 16, BLOCKS_OF_A_SUM = 127 };

struct LineNumbers {
    gsize place;
    gint64 line;        /* at `place` */
    GArray *discounted; /* of guint, places in rising order */
    guint passed;       /* how many of them lie before `place` */
};

LineNumbers *line_numbers_new(void)
{
    LineNumbers *numbers = g_new(LineNumbers, 1);
    *numbers = (LineNumbers){.line = 1, .discounted = g_array_new(FALSE, FALSE, sizeof(guint))};
    return numbers;
}

void line_numbers_free(LineNumbers *numbers)
{
    g_array_unref(numbers->discounted);
    g_free(numbers);
}

void line_numbers_restart(LineNumbers *numbers)
{
    *numbers = (LineNumbers){.line = 1, .discounted = g_array_set_size(numbers->discounted, 0)};
}

void line_numbers_discount(LineNumbers *numbers, gsize place)
{
    g_array_append_vals(numbers->discounted, &(guint){place}, 1);
}

static gint64 count_line_feeds(const char *at, const char *end)
{
    typedef signed char Block __attribute__((vector_size(BLOCK)));
    gint64 count = 0;
    while (end - at >= BLOCK) {
        Block sums = {0}, block;
        for (gssize left = MIN((end - at) / BLOCK, BLOCKS_OF_A_SUM); left; left--, at += BLOCK) {
            memcpy(&block, at, BLOCK);
            sums -= block == '\n';
        }
        for (int i = 0; i < BLOCK; i++)
            count += sums[i];
    }
    for (; at < end; at++)
        count += *at == '\n';
    return count;
}

int line_numbers_at(LineNumbers *numbers, const char *window, gsize place)
{
    const GArray *discounted = numbers->discounted;
    numbers->line += place < numbers->place
                         ? -count_line_feeds(window + place, window + numbers->place)
                         : count_line_feeds(window + numbers->place, window + place);
    numbers->place = place;
    for (; numbers->passed < discounted->len &&
           g_array_index(discounted, guint, numbers->passed) < place;
         numbers->passed++)
        numbers->line--;
    for (; numbers->passed && g_array_index(discounted, guint, numbers->passed - 1) >= place;
         numbers->passed--)
        numbers->line++;
    return (int)MIN(numbers->line, G_MAXINT);
}

void line_numbers_take_tail(LineNumbers *numbers, const LineNumbers *earlier, gsize place)
{
    line_numbers_restart(numbers);
    for (guint i = 0; i < earlier->discounted->len; i++)
        if (g_array_index(earlier->discounted, guint, i) >= place)
            line_numbers_discount(numbers, g_array_index(earlier->discounted, guint, i) - place);
}
