#include "engine/meter.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, BAR_MICROSECONDS = 200000, LOG_MICROSECONDS = 5000000 };

static gint64 next_time(void)
{
    return g_get_monotonic_time() + (isatty(STDERR_FILENO) ? BAR_MICROSECONDS : LOG_MICROSECONDS);
}

Meter meter_start(const char *label)
{
    return (Meter){.label = label, .next_time = next_time()};
}

void meter_show(Meter *meter, double fraction)
{
    if (g_get_monotonic_time() < meter->next_time)
        return;
    meter->next_time = next_time();
    fraction = CLAMP(fraction, 0, 1);
    if (!isatty(STDERR_FILENO)) {
        g_message("%s: %.0f%%", meter->label, fraction * 100);
        return;
    }
    g_autofree char *bar = g_strnfill((gsize)(fraction * BAR_WIDTH), '#');
    fprintf(stderr, "\r%s [%-*s] %3.0f%%", meter->label, BAR_WIDTH, bar, fraction * 100);
    meter->drawn = TRUE;
}

static gboolean show_progress(double fraction, void *meter)
{
    meter_show(meter, fraction);
    return TRUE;
}

Progress meter_progress(Meter *meter)
{
    return (Progress){show_progress, meter};
}

void meter_clear(Meter *meter)
{
    if (meter->drawn)
        fputs("\r\033[K", stderr);
}
