/* Which of the bot's settings the figures justify, and why. */
#pragma once

#include "evaluate/tally.h"

/* A list of {"topic", "fit", "setting", "reason"}, for comments, labels and assigning. */
json_t *switches_to_json(const Tally *duplicates, const Tally *components, const Tally *assignees);
