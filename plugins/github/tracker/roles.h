/* The standing of an author. `item` is an issue, a comment or a pull request. */
#pragma once

#include "github/base/section.h"

#define MARKER_START "<!-- crashmatch"

const char *author_of(const json_t *item);
gboolean is_bot(const GitHub *github, const json_t *user);
/* Does it start as all of the bot's texts do? Anyone can write that. */
gboolean is_marked(const json_t *item);
/* Is it by the bot, with `marker` at its start? The bot's login must be known. */
gboolean is_own(const GitHub *github, const json_t *item, const char *marker);

/* Schedules a request for the author's permission, which `author_association` does not give. */
void roles_look_up(Flow *flow, json_t *item);
/* False unless the author was looked up in this flow. */
gboolean roles_can_write(const Flow *flow, const json_t *item);
/* An event with what every kind of item has: its address, text, times and author. */
json_t *authored_event(const Flow *flow, const json_t *item);
