/* Phrases about runs and their failures, which several of the bot's texts share. */
#pragma once

#include "model/triage.h"
#include "reply/links.h"

/* A commit, or a range GOOD..BAD, with short names. */
void write_commits(Writer *writer, const char *commits);
/* "in 4% of runs", or "in 2 of 9 runs" where there are few. Only for a failure that has runs. */
void write_rate(Writer *writer, const Failure *failure);
/* "`a`, `b`, `c` and 4 more". */
void write_names(Writer *writer, const GPtrArray *names, guint most);
/* A link to a stored report, or else its id. */
void write_reference(Writer *writer, const Venue *venue, const char *id);
