/* What the bot has worked out, and said, about each report and pull request. */
#pragma once

#include "store/store.h"

/* A commanded triage is made even when the reply is frozen. */
typedef enum { PENDING_NONE, PENDING_FIRST, PENDING_AGAIN, PENDING_COMMANDED } Pending;

typedef struct {
    char *report;
    Pending pending;
    gboolean requested; /* a person or an event asked for it, so it is not backlog */
    gboolean frozen;    /* a person has triaged it since the bot did */
    char *evidence;     /* digests: of its signatures, */
    char *outcome;      /* of what people have decided about it, */
    char *printed;      /* of the comment that a dry run last printed, */
    char *sent;         /* and of the one last posted */
    gint64 recurred_at; /* when its recurrences were last posted */
    char *triage;       /* from triage_serialise */
    char *advice;       /* from advice_serialise */

    gboolean quiet;      /* a person told the bot to say nothing here */
    gboolean wants_help; /* the last command was `help`, or none that the bot knows */
    char *comment_id;
    gboolean comment_deleted;
    char *posted_text;
} Reply;

/* Never NULL: an unknown report's is empty. */
Reply *store_reply(Store *store, const char *report);
void store_put_reply(Store *store, const Reply *reply);
void reply_free(Reply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, reply_free)

/* An export's line for a report also holds `quiet`, `comment_id` and `comment_deleted`. */
gboolean reply_read_keys(Reply *reply, const json_t *line, GError **error);
void reply_write_keys(const Reply *reply, json_t *line);

/* The ids of the next reports to triage. The caller unrefs the list. */
GPtrArray *store_pending(Store *store, int most);
/* Records a command's id. FALSE if it has run before. */
gboolean store_claim_command(Store *store, const char *report, const char *id);
/* Asks for a new triage of the open reports that have advice, and the builds since `builds_since`.
 * For the private audience, of the private ones alone. */
void store_pend_open_reports(Store *store, Audience audience, gint64 builds_since);
/* Follows a project's new name in the ids that kept triages and advice hold. */
void store_rename_in_replies(Store *store, const char *project, const char *to);
/* For when the triages may name what is now private. */
void store_forget_triages(Store *store);
