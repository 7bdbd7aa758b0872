/* What each kind of outbox item does. dispatch.c takes an item through these steps:
 *
 *     plan -> the plugin -> record, and after a search, plan again
 *
 * A plan is made only when the item's turn comes, so it reflects all that has happened since. */
#pragma once

#include "engine/dispatch.h"
#include "engine/state.h"
#include "reply/links.h"
#include "store/filings.h"

typedef struct {
    /* Fills in the action, for the item's source. FALSE if there is nothing to do any more. */
    gboolean (*plan)(Engine *engine, const Policy *policy, Dispatch *dispatch);
    /* For CM_DONE and CM_GONE. It may be NULL. */
    void (*record)(Engine *engine, const Dispatch *done, const Result *result);
} ActionKind;

extern const ActionKind advice_action, label_action, duplicate_action, pull_request_action,
    filing_action, regression_note_action, reopen_action, rerun_action;

/* plan.c */
/* Takes the text, which then lasts as long as the dispatch. */
const char *dispatch_keep(Dispatch *dispatch, char *text);
/* Whether its `deed` has been done, or in a dry run printed. */
gboolean dispatch_was_done(Engine *engine, const Policy *policy, const Dispatch *dispatch);
/* NULL if there is nothing to do. `search` is the result of looking for the bot's own text, or NULL
 * if it has not looked. */
Dispatch *action_plan(Engine *engine, const Policy *policy, const ActionKind *kind,
                      const OutboxItem *item, const Result *search);

/* offer.c */
/* Each is followed by the destination. */
typedef struct {
    const char *to_do;
    const char *done;
} Verb;
extern const Verb action_verbs[]; /* by CmActionType */

/* Says what a dry run would do. */
void action_print(Engine *engine, const CmAction *action, const char *destination);
/* Queues the item, or in a dry run plans and prints it. */
void action_offer(Engine *engine, const Policy *policy, const ActionKind *kind, OutboxItem item);

/* writing.c */
/* The policy of the source that can write in the project, or NULL. */
const Policy *tracker_policy(Engine *engine, const char *project);
/* For a person's request: fails, with the reason, unless the policy can do that now. */
gboolean tracker_check_able(const Policy *policy, CmActionType action, const char *project,
                            GError **error);
/* Whether what is known of the report may be written in the project. */
gboolean may_show_in(Engine *engine, const Report *report, const char *project);
/* `view` must outlast the venue. */
Venue venue_in(const char *project, const Policy *policy, StoreView *view);
/* A text that starts with the action's marker, for dispatch_set_text. */
Writer writer_with_marker(Engine *engine, const Policy *policy, Dispatch *dispatch,
                          const char *name);
void dispatch_set_text(Dispatch *dispatch, Writer *writer);
/* The kept triage of a report that waits for no other, or NULL. The caller frees it. */
Triage *finished_triage(Engine *engine, const char *report);
/* The kept triage whose suspects and suggestions are for that failure of the build, or NULL. */
Triage *triage_of_failure(Store *store, const char *build, const char *fingerprint);

/* own_comment.c: the one comment on a report or pull request, which is edited in place. */
/* Chooses between looking for it, creating it and editing it, once the text is set. */
void own_comment_plan(const Policy *policy, const Reply *reply, Dispatch *dispatch);
void own_comment_record(Engine *engine, const Dispatch *done, const Result *result);

/* watched_runs.c */
/* Whether the run is of a branch that the policy watches, and of the project's own code. */
gboolean is_watched_run(Engine *engine, const Policy *policy, const Report *run);
gboolean is_new_run(Engine *engine, const Report *run);

/* These offer what a failed build's triage calls for. `policy` is that of its source. */
void filing_consider(Engine *engine, const Policy *policy, const Report *build,
                     const Failure *failure);
void regression_consider(Engine *engine, const Policy *policy, const Report *build,
                         const Failure *failure);
void rerun_consider(Engine *engine, const Policy *policy, const Report *build);

/* Queues the issue of a filing that has been decided. */
void filing_offer(Engine *engine, const Filing *filing);
/* Its failure, or NULL if that needs it no longer: it has an issue, or after a merge another
 * filing. The caller frees it. */
Failure *filing_unfiled_failure(Engine *engine, const Filing *filing);

/* excerpt.c */
/* The lines of the report's text that show a failure, or NULL. The caller frees them. */
char *excerpt_of(const Rules *rules, const Report *report, const Signature *signature);
