/* How long work tells its caller how far it has come. */
#pragma once

#include <glib.h>

typedef struct {
    /* Takes a fraction from 0 to 1, and returns FALSE to give the work up. */
    gboolean (*hear)(double fraction, void *context);
    void *context;
} Progress;

static inline gboolean progress_tell(Progress progress, gint64 done, gint64 total)
{
    return progress.hear((double)done / (double)MAX(MAX(total, done), 1), progress.context);
}
