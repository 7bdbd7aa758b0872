#include "checkouts.h"

#include <string.h>

json_t *build_change_sets(const json_t *build)
{
    json_auto_t *sets = json_array();
    json_array_extend(sets, json_object_get(build, "changeSets"));
    json_array_append(sets, json_object_get(build, "changeSet"));
    json_t *lists = json_array();
    for (size_t i = 0; i < json_array_size(sets); i++) {
        json_t *items = json_object_get(json_array_get(sets, i), "items");
        if (newest_change(items))
            json_array_append(lists, items);
    }
    return lists;
}

const char *newest_change(const json_t *change_set)
{
    return find_text(json_array_get(change_set, json_array_size(change_set) - 1), "commitId");
}

/* A build that merges first builds a commit that exists only in its workspace. The commit that it
 * fetched is the `marked` one. */
static const json_t *upstream_revision(const json_t *action, gint64 number)
{
    const json_t *built = json_object_get(action, "lastBuiltRevision");
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach (json_object_get(action, "buildsByBranchName"), name, entry) {
        const json_t *marked = json_object_get(entry, "marked");
        if (number_at(entry, "buildNumber") == number && find_text(marked, "SHA1") &&
            g_str_equal(text_at(json_object_get(entry, "revision"), "SHA1"),
                        text_at(built, "SHA1")))
            return marked;
    }
    return built;
}

static char *branch_of(const json_t *revision)
{
    const char *name = find_text(json_array_get(json_object_get(revision, "branch"), 0), "name");
    if (!name || g_str_equal(name, "detached"))
        return NULL;
    g_autoptr(GRegex) prefix =
        g_regex_new("^(?:(?:refs/)?remotes/[^/]+|refs/heads|origin)/", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(prefix, name, -1, 0, "", 0, NULL);
}

/* A remote's address may hold a password. */
static char *without_credentials(const char *remote)
{
    g_autoptr(GRegex) credentials = g_regex_new("(?<=://)[^/]*@", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(credentials, remote ? remote : "", -1, 0, "", 0, NULL);
}

const json_t *checkout_of(const json_t *checkouts, const char *remote)
{
    for (size_t i = 0; i < json_array_size(checkouts); i++)
        if (g_str_equal(text_at(json_array_get(checkouts, i), "remote"), remote))
            return json_array_get(checkouts, i);
    return NULL;
}

json_t *build_checkouts(const json_t *build)
{
    json_t *checkouts = json_array();
    const json_t *actions = json_object_get(build, "actions");
    for (size_t i = 0; i < json_array_size(actions); i++) {
        const json_t *action = json_array_get(actions, i);
        const json_t *revision = upstream_revision(action, number_at(build, "number"));
        if (!find_text(revision, "SHA1"))
            continue;
        g_autofree char *remote = without_credentials(
            json_string_value(json_array_get(json_object_get(action, "remoteUrls"), 0)));
        if (checkout_of(checkouts, remote))
            continue;
        g_autofree char *branch = branch_of(revision);
        json_array_append_new(checkouts, json_pack("{ss ss ss*}", "remote", remote, "commit",
                                                   text_at(revision, "SHA1"), "branch", branch));
    }
    /* Where the git plugin recorded nothing, the newest change is what was built. */
    json_auto_t *sets = build_change_sets(build);
    const char *newest = newest_change(json_array_get(sets, json_array_size(sets) - 1));
    if (newest && !json_array_size(checkouts))
        json_array_append_new(checkouts, json_pack("{ss}", "commit", newest));
    return checkouts;
}

char *repository_of_remote(const char *remote)
{
    g_autoptr(GRegex) tail =
        g_regex_new("[/:]([\\w.-]+/[\\w.-]+?)(?:\\.git)?/?$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(tail, remote, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

const json_t *main_checkout(const json_t *checkouts, const char *project)
{
    for (size_t i = 0; i < json_array_size(checkouts); i++) {
        const json_t *checkout = json_array_get(checkouts, i);
        g_autofree char *repository = repository_of_remote(text_at(checkout, "remote"));
        if (repository && (g_ascii_strcasecmp(repository, project) == 0 ||
                           g_ascii_strcasecmp(strchr(repository, '/') + 1, project) == 0))
            return checkout;
    }
    return json_array_get(checkouts, json_array_size(checkouts) - 1);
}
