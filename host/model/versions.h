/* Whether a report comes from a release that has an issue's fix. */
#pragma once

#include "model/report.h"

typedef enum { FIX_UNKNOWN, FIX_LACKED, FIX_INCLUDED } FixPresence;

enum { VERSION_NAME_BYTES = 32 };

/* The names hold only digits and separators, and are empty if unknown. */
typedef struct {
    FixPresence presence;
    char fix[VERSION_NAME_BYTES];  /* the fix version that is nearest to `used`, or the newest */
    char used[VERSION_NAME_BYTES]; /* the report's, if `presence` is known */
} FixStanding;

/* `signatures` are the report's. */
FixStanding fix_standing(const Report *issue, const Report *report, const GPtrArray *signatures);

/* An issue's version line and fix versions as one text, or NULL. The caller frees it. */
char *fixes_pack(const Report *issue);
void fixes_unpack(Report *issue, const char *packed);
