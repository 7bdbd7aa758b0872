/* A repository's name and privacy, which are known before any of its text is submitted. */
#pragma once

#include "job.h"

/* Of the job's repository, as last read. One that was never read is private. */
const char *repository_name(Job *job);
gboolean repository_is_private(Job *job);
gboolean repository_has_issues(Job *job);
/* The account has no write access, or on Gitea is no administrator. False if that is unknown. */
gboolean repository_hides_permissions(Job *job);
/* The id of one of its issues. */
char *repository_report_id(Job *job, gint64 number);

/* Makes the job's repository the watched one with that name or, unless it is 0, that id. */
gboolean repository_select(Job *job, const char *name, gint64 id);
/* The same for a report's id. Returns the issue's number, or 0. */
gint64 repository_select_report(Job *job, const char *report);

/* Schedules a request that follows a rename or a change of privacy. It fails the job if the
 * repository cannot be read, which tells a deleted issue from one that the token cannot see. */
void repository_refresh(Job *job);
/* The same, unless `described`, from a webhook, agrees with what is known. */
void repository_confirm(Job *job, const json_t *described);

/* From a repository's JSON. */
gboolean describes_private(const json_t *described);
void repository_emit_project(Job *job, const json_t *described);
