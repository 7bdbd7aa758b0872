/* A repository's name and privacy, which are known before any of its text is submitted. */
#pragma once

#include "github/base/section.h"

/* Of the flow's repository, as last read. One that was never read is private. */
gboolean repository_is_private(Flow *flow);
/* Is it the default branch, or one of `watched_branches`? */
gboolean repository_watches_branch(Flow *flow, const char *branch);
gboolean repository_has_issues(Flow *flow);
/* The account has no write access, or on Gitea is no administrator. False if that is unknown. */
gboolean repository_hides_permissions(Flow *flow);
/* The id of one of its issues. */
char *repository_report_id(Flow *flow, gint64 number);

/* Makes the flow's repository the watched one with that name or, unless it is 0, that id. */
gboolean repository_select(Flow *flow, const char *name, gint64 id);
/* The same for a report's id. Returns the issue's number, or 0. */
gint64 repository_select_report(Flow *flow, const char *report);

/* Schedules a request that follows a rename or a change of privacy. It fails the flow if the
 * repository cannot be read, which tells a deleted issue from one that the token cannot see. */
void repository_refresh(Flow *flow);
/* The same, unless `described`, from a webhook, agrees with what is known. */
void repository_confirm(Flow *flow, const json_t *described);

/* From a repository's JSON. */
gboolean describes_private(const json_t *described);
void repository_emit_project(Flow *flow, const json_t *described);
