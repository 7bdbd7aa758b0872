/* A second thread that reads each large window from its end backwards, a slice at a time, while the
 * scanner fills the next window and then reads this one from its start. Where they meet, the
 * scanner takes over the thread's results, and the thread goes on to the next window.
 *
 * A passage is the lines read from one trigger until none are left open. What it yields depends
 * only on where it starts, so the answers are the same whichever thread reads it. */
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
    GArray *notes; /* of Note, or NULL if the scanner must read the passage itself */
} Passage;

typedef struct ReadAhead ReadAhead;
/* The reading of one window. */
typedef struct Sweep Sweep;

/* The thread starts with the first large sweep. */
ReadAhead *read_ahead_new(const Rules *rules);
/* Every sweep must have been freed. */
void read_ahead_free(ReadAhead *ahead);

/* Reads the passages that start from `from` to `limit`, in the lines from `start` to `end`, which
 * must not change until the sweep is freed. */
Sweep *sweep_start(ReadAhead *ahead, const char *start, const char *from, const char *limit,
                   const char *end);
/* Moves `at`, the start of a line, to the next line with a trigger, or to the limit or past it. If
 * the thread has read the passage that starts there, returns it. The caller may take its drafts. */
const Passage *sweep_next(Sweep *sweep, const char **at);
void sweep_free(Sweep *sweep);
