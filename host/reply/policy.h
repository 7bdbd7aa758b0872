/* What one source's configuration lets the bot do. */
#pragma once

#include <crashmatch/plugin.h>
#include <glib.h>

typedef struct {
    char *source;
    char *project; /* whose components and people apply, if the source has none of its own */
    CmMarkup markup;
    gboolean can_publish;
    guint64 actions; /* those that its plugin declares */
    gboolean post;
    gboolean private;
    gboolean mention;
    gboolean backlinks;
    gint64 max_posts_per_hour;
    double label_above; /* 0 for never */
    double assign_above;
    gint64 recurrence_seconds;
    gboolean recurrences_on_backlog;
    gboolean comment_on_pull_requests;
    gboolean file_issues;
    gboolean reopen_issues;
    gboolean rerun_flaky;
    gint64 max_issues_per_day;
    GPtrArray *watched_branches; /* globs; empty for each project's main branch */
    GPtrArray *known_issue_labels;
    GPtrArray *evidence_prefixes;
} Policy;

static inline gboolean policy_offers(const Policy *policy, CmActionType action)
{
    return (policy->actions & CM_ACTION(action)) != 0;
}

Policy *policy_new(const char *source);
Policy *policy_ref(Policy *policy);
void policy_unref(Policy *policy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Policy, policy_unref)
