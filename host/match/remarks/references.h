/* Finds where prose names a report. */
#pragma once

#include "model/report.h"

typedef struct {
    const char *start;
    const char *end;
    char *id;
} Reference;

/* The first reference from `from` on, as read on `report`. `from` is the start of the text or the
 * end of an earlier reference. The caller frees the id. */
gboolean reference_find(const Report *report, const char *from, Reference *reference);
