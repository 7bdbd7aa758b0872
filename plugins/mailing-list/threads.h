/* Puts messages into threads, as events. HyperKitty keeps only a message's parent, so what is known
 * of earlier messages is kept in cursors. */
#pragma once

#include "common/flow.h"
#include "mail.h"

typedef struct {
    Flow *flow;
    json_t *records; /* in place of the cursors, if those are not to be used; or NULL */
} Threads;

/* Unless it `remembers`, it reads and writes no cursor. */
void threads_init(Threads *threads, Flow *flow, gboolean remembers);
void threads_clear(Threads *threads);

/* FALSE if the message was read before, here or on another list of this source. */
gboolean threads_is_new(Threads *threads, const Mail *mail);
/* Emits the message's events, and returns the id of its report, or NULL if it is no message. */
char *threads_add(Threads *threads, const Mail *mail);
/* Makes the message new again. */
void threads_forget(Threads *threads, const char *id);
