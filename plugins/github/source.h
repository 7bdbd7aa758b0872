/* One `github` section: its options, and what is remembered only while the process runs. */
#pragma once

#include <crashmatch/plugin.h>
#include <glib.h>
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
} Access;

typedef struct {
    char *configured; /* its name in `repos`, which a rename leaves behind */
    Access *access;
    gboolean poll_due;
    gboolean walked_afresh; /* the walk of what is new began in this round, and not in an earlier */
    gboolean failed;        /* in this round of polls */
    gboolean refusal_told;  /* since it last worked */
    gint64 details_due_at;
} Repository;

/* A round polls every repository once, and then goes on with their histories. */
typedef struct {
    gboolean open;
    gboolean history_served;
    gint64 started_at;
    CmOutcome outcome;
    char *failure;
} Round;

typedef struct {
    const CmHost *host;
    CmSource *source;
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
    gint64 progress_logged_at;
    gboolean pause_told;
    gint64 next_write_at; /* in monotonic microseconds */
} GitHub;

#define github_log(github, level, ...) (github)->host->log((github)->source, level, __VA_ARGS__)

extern const CmOption github_options[];

void *github_start(const CmHost *host, CmSource *source);
void github_stop(void *self);

const char *option_text(const GitHub *github, const char *name);
gint64 option_number(const GitHub *github, const char *name);
/* Does `text` match one of the globs in a list option? */
gboolean option_matches(const GitHub *github, const char *name, const char *text);
gboolean github_is_anonymous(const GitHub *github);
