#include "reply/policy.h"

#include "model/text.h"

Policy *policy_new(const char *source)
{
    Policy *policy = g_atomic_rc_box_new0(Policy);
    policy->source = g_strdup(source);
    policy->markup = CM_MARKUP_MARKDOWN;
    policy->watched_branches = names_new();
    policy->known_issue_labels = names_new();
    policy->evidence_prefixes = names_new();
    return policy;
}

Policy *policy_ref(Policy *policy)
{
    return g_atomic_rc_box_acquire(policy);
}

static void policy_clear(void *pointer)
{
    Policy *policy = pointer;
    g_free(policy->source);
    g_free(policy->project);
    g_ptr_array_unref(policy->watched_branches);
    g_ptr_array_unref(policy->known_issue_labels);
    g_ptr_array_unref(policy->evidence_prefixes);
}

void policy_unref(Policy *policy)
{
    if (policy)
        g_atomic_rc_box_release_full(policy, policy_clear);
}
