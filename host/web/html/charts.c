#include "web/html/charts.h"

#include <math.h>

enum { DAYS_WIDTH = 300, DAYS_HEIGHT = 40, SQUARE = 200 };
/* One occurrence does not fill the chart. */
enum { LEAST_SCALE = 3 };

static json_int_t scale_of(const json_t *counts)
{
    json_int_t most = LEAST_SCALE;
    for (size_t i = 0; i < json_array_size(counts); i++)
        most = MAX(most, json_integer_value(json_array_get(counts, i)));
    return most;
}

void chart_scale(GString *html, const json_t *counts)
{
    g_string_append_printf(html, "%" JSON_INTEGER_FORMAT, scale_of(counts));
}

void chart_days(GString *html, const json_t *counts)
{
    json_int_t most = scale_of(counts);
    double step = (double)DAYS_WIDTH / (double)json_array_size(counts);
    for (size_t i = 0; i < json_array_size(counts); i++) {
        json_int_t count = json_integer_value(json_array_get(counts, i));
        int height = count ? (int)MAX(3, count * DAYS_HEIGHT / most) : 1;
        g_string_append_printf(html,
                               "<rect%s x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\">"
                               "<title>%" JSON_INTEGER_FORMAT "</title></rect>",
                               count ? "" : " class=\"none\"", step * ((double)i + 0.15),
                               DAYS_HEIGHT - height, step * 0.7, height, count);
    }
}

static double number(const json_t *bin, const char *key)
{
    return json_number_value(json_object_get(bin, key));
}

void chart_calibration(GString *html, const json_t *bins)
{
    for (size_t i = 0; i < json_array_size(bins); i++) {
        const json_t *bin = json_array_get(bins, i);
        double count = number(bin, "count");
        double predicted = number(bin, "predicted"), observed = number(bin, "observed");
        if (count > 0)
            g_string_append_printf(html,
                                   "<circle cx=\"%.0f\" cy=\"%.0f\" r=\"%.0f\"><title>Said %.0f%%, "
                                   "right in %.0f%% of %.0f</title></circle>",
                                   SQUARE * predicted, SQUARE * (1 - observed),
                                   2 + 2 * log10(count), 100 * predicted, 100 * observed, count);
    }
}
