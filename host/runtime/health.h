/* What is wrong with a source, and since when. A problem stands under a topic until it is cleared.
 */
#pragma once

#include <glib.h>
#include <jansson.h>

/* The host's own topics. */
#define TOPIC_POLLING "polling"
#define TOPIC_POSTING "posting"

typedef struct {
    gint64 last_poll; /* the last that worked, or 0 */
    json_t *problems; /* {text, since} by topic */
    gboolean unsaved;
} Health;

void health_init(Health *health);
void health_clear(Health *health);

/* A NULL text clears the topic. Returns whether anything changed. */
gboolean health_set_problem(Health *health, const char *topic, const char *text);
/* Notes a poll that worked. One that is `whole` has looked at everything, so a plugin's problem
 * from before a restart that it has not raised again is over. */
void health_note_poll(Health *health, gboolean whole);

/* {"last_poll", "failing_since", "problems": [{"topic", "text", "since"}]}, the oldest problem
 * first. Times are ISO 8601, or null. */
json_t *health_to_json(const Health *health);

/* Text to keep across a restart, which the caller frees. */
char *health_serialise(const Health *health);
/* `text` may be NULL. A problem with posting is dropped unless the source still `posts`. */
void health_restore(Health *health, const char *text, gboolean posts);
