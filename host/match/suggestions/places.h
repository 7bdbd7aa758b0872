/* A place is a function, a file or a folder. This knows which changes touched each, so that a
 * failure in code that no report has named still finds its people and its component. */
#pragma once

#include "match/facts/payload.h"
#include "match/suspects/footprint.h"

enum { MAX_PLACES = 12 };

typedef enum { PLACE_FUNCTION, PLACE_FILE, PLACE_FOLDER } PlaceKind;

typedef struct {
    guint32 key;
    guint32 kind;
} Place;

/* Adds the functions and files of a signature to a report's filing, the nearest its site first. */
void places_describe(GByteArray *payload, const Signature *signature);
