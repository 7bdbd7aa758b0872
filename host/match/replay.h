/* Triages each report of a history, knowing only what came before it. */
#pragma once

#include "match/matcher.h"

typedef struct Replay Replay;

/* Called in the history's order, with the explained triage of each report but changes. Both stay
 * the replay's. */
typedef void (*ReplayVisitor)(Report *report, const Triage *triage, void *context);

/* `projects` holds Project, and may be NULL. */
Replay *replay_new(Weights *weights, const GPtrArray *projects, ReplayVisitor visit, void *context);
void replay_free(Replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)

/* From now on, triages nothing, and shows each report's filing to `preview` before learning it. */
typedef void (*ReplayPreview)(Matcher *matcher, const Fact *filed, void *context);
void replay_only_learn(Replay *replay, ReplayPreview preview);

/* Takes the next extracted report, oldest first, and visits it before it returns. */
void replay_add(Replay *replay, Report *report);
/* The same, when another thread has made the report's facts. It empties the list. */
void replay_add_facts(Replay *replay, Report *report, GPtrArray *facts);
Matcher *replay_matcher(Replay *replay);
