/* The engine's state, and the calls between its own files. */
#pragma once

#include "engine/engine.h"
#include "engine/index.h"
#include "reply/advice.h"
#include "reply/recurrences.h"
#include "store/replies.h"

struct Engine {
    Store *store;
    EngineSettings *settings;
    Redactor *redactor;
    gboolean writer;
    gboolean serving;
    gint64 configured_at;
    gint64 next_upkeep;
    gint64 next_stale_refresh; /* by the monotonic clock */
    gboolean news;
    gboolean text_deleted;
    gint64 cap_logged_at;
    gboolean history_changed[2]; /* by Audience, since its index was last rebuilt */
    Index *indexes[2];           /* by Audience, each opened on first use */

    GMutex tools_lock; /* guards `settings` and `known` against engine_extraction_tools */
    KnownIssues *known;
    gboolean known_stale;
    GHashTable *judged_blocks; /* whether a Known Issue block was accepted, by its checksum */
};

/* NULL for a source that is not running. */
static inline const Policy *engine_policy(const Engine *engine, const char *source)
{
    for (guint i = 0; i < engine->settings->policies->len; i++) {
        const Policy *policy = engine->settings->policies->pdata[i];
        if (g_strcmp0(policy->source, source) == 0)
            return policy;
    }
    return NULL;
}

/* state.c */
/* The audience's index, which may be behind. */
Index *engine_index(Engine *engine, Audience audience);
/* What a triage is made with. */
typedef struct {
    Matcher *matcher;
    StoreView view;
    gint64 now;
} Adviser;
Adviser engine_adviser(Engine *engine, Audience audience, gint64 now);

/* known.c */
void known_refresh(Engine *engine);
void known_note_change(Engine *engine, const Report *report);

/* refresh.c */
typedef enum {
    REFRESH_LIVE,      /* a new signature brings a new triage */
    REFRESH_REQUESTED, /* likewise, and the report is not backlog */
    REFRESH_SILENT,    /* no comment results */
} RefreshMode;
/* Derives the facts, failures and links of a report that was stored, changed or removed. */
void refresh_report(Engine *engine, const char *id, RefreshMode mode);
/* The same, but a long thread waits for refresh_stale, so that a run of comments reads it once. */
void refresh_report_soon(Engine *engine, const char *id);
/* Unless `now`, it runs at most twice a second, and for a tenth of the time. */
void refresh_stale(Engine *engine, gboolean now);
/* For a private report that has become public: what private evidence advised is worked out anew. */
void refresh_after_disclosure(Engine *engine, const char *id);
gboolean report_is_new(Engine *engine, const Report *report, const Reply *reply);
/* A digest of the components, assignees and duplicate link that people gave. */
char *outcome_digest(const Report *report);
/* Puts the journal in time order, and triages the open new reports again. */
void refresh_after_history(Engine *engine, Audience audience);
/* Triages them once more, if the old index answered for them meanwhile. */
void refresh_after_rebuild(Engine *engine, Audience audience);

/* projects.c */
gboolean projects_ingest(Engine *engine, const Policy *policy, const json_t *event, GError **error);
void projects_rename(Engine *engine, const Policy *policy, const char *name, const char *to);
void projects_move_report(Engine *engine, const Policy *policy, const char *id, const char *to);
void projects_configure(Engine *engine);
/* Makes all that a source stored private, when its section first says so. */
void projects_apply_source_privacy(Engine *engine, const Policy *policy);

/* decisions.c */
/* Adds a decision to a report, which the caller then stores. Its target need not be stored. */
gboolean decisions_note(Engine *engine, Report *head, Decision decision, GError **error);

/* commands.c */
void commands_run(Engine *engine, const char *report, const char *id, const char *text);

/* advise.c */
Triage *advise_triage(Adviser *adviser, const Report *report);
/* Untrimmed. A build's distinct failures are triaged one by one; anything else gets `triage`. */
Advice *advise(Adviser *adviser, const Report *report, const Triage *triage);
/* The comment as it would stand in `project`. `recurrences` may be NULL. */
char *advise_write(Engine *engine, const Policy *policy, const Report *report, const char *project,
                   const Advice *advice, const Recurrences *recurrences);

/* respond.c */
void respond_to(Engine *engine, const char *id);

/* actions/ */
static inline gboolean report_takes_no_advice(const Report *report)
{
    return report->closed_at && report->kind != REPORT_BUILD;
}
/* Prints or queues the report's comment if it has changed. New recurrences wait for `held_by`'s
 * poll. */
void advice_offer(Engine *engine, const char *id, const char *held_by);
/* Queues the first component and assignee, if the policy takes them as sure enough. */
void labels_offer(Engine *engine, const Report *report, const Reply *reply, const Advice *advice);
/* After a failed build's triage: its pull request's comment, an issue, a note, a rerun. */
void builds_respond(Engine *engine, const Report *build);
void pull_request_offer(Engine *engine, const char *pull_request);
/* When no triage is pending: decides on the failures that wait to be filed. */
void filing_review_waiting(Engine *engine);

/* passes.c */
/* Returns whether the run is new. */
gboolean passes_store(Engine *engine, const Report *run);
/* Removes some of the runs up to that time, and returns whether more may be left. */
gboolean passes_expire(Engine *engine, gint64 before);

/* renewal.c */
/* Extracts every report again if the rules have changed. A server leaves most to its steps. */
gboolean renewal_start(Engine *engine, GError **error);
/* Inside a transaction. Returns whether any reports are left. */
gboolean renewal_advance(Engine *engine, gint64 deadline);
/* Whether the stored facts are of the version that the matcher reads. */
gboolean renewal_facts_are_current(Store *store);
gboolean renewal_is_under_way(Store *store);

/* upkeep.c */
void upkeep_expire_builds(Engine *engine);
