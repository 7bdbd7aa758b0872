/* Shows how far long work has come: a bar on a terminal, and otherwise an occasional log line. */
#pragma once

#include "model/progress.h"

typedef struct {
    const char *label;
    gint64 next_time;
    gboolean drawn;
} Meter;

Meter meter_start(const char *label);
void meter_show(Meter *meter, double fraction);
/* Shows each fraction on the meter, and never gives up. */
Progress meter_progress(Meter *meter);
void meter_clear(Meter *meter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Meter, meter_clear)
