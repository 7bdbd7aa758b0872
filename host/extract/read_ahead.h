/* A second thread that reads a large window from its end backwards, a slice at a time, while the
 * scanner reads it from its start. Where they meet, the scanner takes over the thread's results.
 *
 * A run is the lines read from one trigger until none are left open. What it yields depends only on
 * where it starts, so the answers are the same whichever thread reads it. */
#pragma once

#include "extract/sighting.h"

/* A failure, or a line for the owner of a trigger that is no format's. */
typedef struct {
    Sighting sighting;
    guint owner;
    char *line;
} Note;

typedef struct {
    const char *searched; /* no trigger lies between here and `start` */
    const char *start;
    const char *resume;
    GArray *notes; /* of Note, or NULL if the scanner must read the run itself */
} Run;

typedef struct ReadAhead ReadAhead;

/* Reads the runs that start from `from` to `limit`, in the lines from `start` to `end`. Starts no
 * thread if they are few. */
ReadAhead *read_ahead_start(const Rules *rules, const char *start, const char *from,
                            const char *limit, const char *end);
/* Moves `at`, the start of a line, to the next line with a trigger, or to the limit or past it. If
 * the thread has read the run that starts there, returns it. The caller may take its drafts. */
const Run *read_ahead_next(ReadAhead *ahead, const char **at);
void read_ahead_free(ReadAhead *ahead);
