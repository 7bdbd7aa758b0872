/* The issues that are about a failure, and whether something has their fix. */
#pragma once

#include "match/failures/runs.h"
#include "model/versions.h"

enum { MAX_FAILURE_ISSUES = 24 };

/* Writes the records of a failure's issues, the one that stands for it first, and returns how many.
 * Duplicates are replaced by their originals. An issue, as `asker`, sees only earlier ones. */
guint failure_issues(const Matcher *matcher, guint32 failure, guint32 asker, guint32 *issues);
/* The first of them, or 0. */
guint32 failure_issue(const Matcher *matcher, guint32 failure, guint32 asker);

/* For a closed issue: whether a run was built with its fix. */
FixPresence fix_in_run(const Matcher *matcher, guint32 issue, const Run *run);
/* The same for any report, by its versions or else its commit. */
FixPresence fix_in_report(const Matcher *matcher, guint32 issue, const Report *report,
                          const GPtrArray *signatures);
