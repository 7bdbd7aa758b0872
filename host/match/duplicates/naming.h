/* Whether one report's title names the failure in the other's log. */
#pragma once

#include "match/index/query.h"

/* From this worth, a reader would see that the title names the failure. */
#define TELLING_NAMING 0.5F

typedef enum { NAMED_NOTHING, NAMED_FUNCTION, NAMED_TEST, NAMED_MESSAGE } NamedPart;

typedef struct {
    float worth;        /* from 0 to 1: higher as the title names more, and rarer, parts */
    NamedPart part;     /* the most telling */
    guint32 word;       /* the key of the function or test */
    gboolean own_title; /* the query's title names the other's failure, and not the reverse */
} Naming;

Naming naming_of(const Query *query, const Record *other);
