/* What an issue's JSON says. */
#pragma once

#include "common/payload.h"
#include "common/site.h"

#define BACKPORT_FIELDS "issuetype,resolution,fixVersions,security"

/* The fields to ask for. */
char *issue_fields(const Site *site);
const json_t *issue_field(const json_t *issue, const char *name);
gboolean is_issue_key(const char *text);
/* The number that stays through a move, or else the key. */
const char *issue_id(const json_t *issue);
/* The name of the cursor that says what the issue held when it was last read. */
char *issue_cursor(const char *id);
/* In seconds since 1970, or 0. */
gint64 issue_updated(const json_t *issue);

/* Whether it has a security level. */
gboolean issue_is_restricted(const json_t *issue);
gboolean issue_is_backport(const json_t *issue);
/* The key of the issue that a backport belongs to, or NULL. */
const char *issue_backported(const json_t *backport);
/* The keys of an issue's backports. The caller releases the list. */
json_t *issue_backports(const json_t *issue);

/* `backports` holds issues by key. */
json_t *issue_to_event(const Site *site, const json_t *issue, const json_t *backports);
