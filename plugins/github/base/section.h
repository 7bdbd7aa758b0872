/* One `github` section: its options, and what is remembered only while the process runs. */
#pragma once

#include "common/flow.h"
#include "github/base/addresses.h"

#include <openssl/types.h>

/* Times in this file are seconds since 1970, by the local clock. */
typedef struct {
    gint64 limit; /* 0 where the server sets none */
    gint64 remaining;
    gint64 resets_at;
    gint64 blocked_until;
    int refusals; /* by the secondary limit, in a row */
} Quota;

/* A token and its quota. A GitHub App has one for each owner of repositories. */
typedef struct {
    char *authorization;
    gint64 renew_at;
    Quota quota;
    Quota graphql_quota;
} Access;

typedef struct {
    char *configured; /* its name in `repos`, which a rename leaves behind */
    Access *access;
    gboolean poll_due;
    gboolean walked_afresh; /* the walk of what is new began in this round, and not in an earlier */
    gboolean runs_due;
    gboolean runs_walked_afresh;
    gboolean runs_refused;
    gboolean failed;       /* in this round of polls */
    gboolean refusal_told; /* since it last worked */
    gint64 details_due_at;
} Repository;

/* A round polls every repository once, and then goes on with their histories. */
typedef struct {
    gboolean open;
    gboolean has_advanced;  /* through some long reading, so the next round may interrupt it */
    gboolean to_be_retried; /* it ended on a failure that may pass */
    gint64 started_at;
    CmOutcome outcome;
    char *failure;
} Round;

/* How one GraphQL query has been faring. */
typedef struct {
    int failures; /* of the server, in a row */
    gint64 unused_until;
} QueryHealth;

typedef enum { QUERY_MERGED_PULLS, QUERY_CLOSINGS, QUERY_COUNT } QueryName;

typedef struct {
    Site site;
    char *api; /* with no final slash, like `web` */
    char *web;
    gboolean gitea;
    const char *webhook_secret;
    GRegex *milestone_pattern;
    EVP_PKEY *app_key;
    GPtrArray *repositories;
    GHashTable *accesses;
    GPtrArray *attachment_prefixes;

    char *login; /* of the bot, once known */
    Round round;
    QueryHealth queries[QUERY_COUNT];
    gint64 progress_logged_at;
    gboolean pause_told;
    gint64 next_write_at; /* in monotonic microseconds */
} GitHub;

struct Flow {
    FlowCore core;
    GitHub *github;
    Repository *repository;
    const CmAction *action;
    gboolean polling;      /* only polls keep the ledgers, since one runs at a time */
    gboolean backfilling;  /* what is read was written before the bot was watching */
    gboolean reading_news; /* this slice is the repository's part of the round */
    json_t *writers;       /* whether each login that was looked up has write access */
};

/* A list can show a change a little after its time. */
enum { OVERLAP_SECONDS = 60 };

#define github_log(github, level, ...) site_log(&(github)->site, level, __VA_ARGS__)

gboolean github_is_anonymous(const GitHub *github);
/* `workflows` names some, and there is a token, without which GitHub gives no log. */
gboolean github_reads_runs(const GitHub *github);

/* Its repository is at first the section's first. */
Flow *github_flow_new(GitHub *github, CmTask *task);
/* A cursor of the flow's repository. */
json_t *repository_cursor(Flow *flow, const char *topic);
/* The name of the flow's repository, as last read. */
const char *repository_name(Flow *flow);
