#include "facts.h"

#include "common/events.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *pattern;
} Spelling;

static const Spelling systems[] = {
    {"linux", "linux|ubuntu|debian|rhel|centos|fedora|sles|alpine"},
    {"windows", "windows|win"},
    {"macos", "macosx?|mac|osx|darwin"},
    {"aix", "aix"},
    {"zos", "zos"},
    {"solaris", "solaris"},
    {0},
};

static const Spelling processors[] = {
    {"amd64", "x86[-_]64|x64|amd64"},
    {"aarch64", "aarch64|arm64"},
    {"ppc64le", "ppc64le"},
    {"ppc64", "ppc64"},
    {"s390x", "s390x"},
    {"riscv64", "riscv64"},
    {"x86", "x86|i686"},
    {"arm", "arm"},
    {0},
};

gboolean build_is_running(const json_t *build)
{
    return json_is_true(json_object_get(build, "building")) ||
           json_is_true(json_object_get(build, "inProgress"));
}

gboolean build_failed(const json_t *build)
{
    const char *result = find_text(build, "result");
    return g_strcmp0(result, "FAILURE") == 0 || g_strcmp0(result, "UNSTABLE") == 0;
}

gboolean build_passed(const json_t *build)
{
    return !build_is_running(build) && g_strcmp0(find_text(build, "result"), "SUCCESS") == 0;
}

static const char *parameter(const json_t *build, const char *name)
{
    const json_t *actions = json_object_get(build, "actions");
    for (size_t i = 0; i < json_array_size(actions); i++) {
        const json_t *parameters = json_object_get(json_array_get(actions, i), "parameters");
        for (size_t j = 0; j < json_array_size(parameters); j++)
            if (g_strcmp0(find_text(json_array_get(parameters, j), "name"), name) == 0)
                return find_text(json_array_get(parameters, j), "value");
    }
    return NULL;
}

static const char *find_spelling(const Spelling *spellings, const char *text)
{
    for (; spellings->name; spellings++) {
        g_autofree char *word = g_strdup_printf("(?<![a-z])(?:%s)(?![a-z])", spellings->pattern);
        if (g_regex_match_simple(word, text, G_REGEX_CASELESS, 0))
            return spellings->name;
    }
    return NULL;
}

char *build_platform(const json_t *build, const BuildAddress *address)
{
    const char *const texts[] = {parameter(build, "PLATFORM"), address->configuration,
                                 address->job};
    const char *system = NULL;
    const char *processor = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (texts[i] && !system)
            system = find_spelling(systems, texts[i]);
        if (texts[i] && !processor)
            processor = find_spelling(processors, texts[i]);
    }
    if (system && processor)
        return g_strconcat(system, "-", processor, NULL);
    return g_strdup(system ? system : processor);
}

static char *pull_request_in(const char *url)
{
    g_autoptr(GRegex) pattern = g_regex_new("([\\w.-]+/[\\w.-]+)/pulls?/(\\d+)$", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!url || !g_regex_match(pattern, url, 0, &match))
        return NULL;
    return g_match_info_expand_references(match, "\\1#\\2", NULL);
}

char *build_pull_request(const json_t *build, const BuildAddress *address, const char *project)
{
    char *id = pull_request_in(parameter(build, "ghprbPullLink"));
    const json_t *actions = json_object_get(build, "actions");
    for (size_t i = 0; !id && i < json_array_size(actions); i++)
        id = pull_request_in(find_text(json_array_get(actions, i), "objectUrl"));
    if (id)
        return id;
    g_autoptr(GRegex) branch = g_regex_new("/PR-(\\d+)(?:-head|-merge)?$", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(branch, address->job, 0, &match))
        return NULL;
    g_autofree char *number = g_match_info_fetch(match, 1);
    return g_strconcat(project, "#", number, NULL);
}

static const char *remote_of(const json_t *action)
{
    return json_string_value(json_array_get(json_object_get(action, "remoteUrls"), 0));
}

static const char *revision_of(const json_t *action)
{
    return find_text(json_object_get(action, "lastBuiltRevision"), "SHA1");
}

static const char *revision_at_remote(const json_t *build, const char *remote)
{
    const json_t *actions = json_object_get(build, "actions");
    for (size_t i = 0; i < json_array_size(actions); i++) {
        const json_t *action = json_array_get(actions, i);
        if (revision_of(action) && g_strcmp0(remote_of(action), remote) == 0)
            return revision_of(action);
    }
    return NULL;
}

static gboolean is_remote_of(const char *remote, const char *project)
{
    const char *name = remote ? g_strrstr(remote, project) : NULL;
    if (!name)
        return FALSE;
    const char *rest = name + strlen(project);
    return !*rest || g_str_equal(rest, ".git") || g_str_equal(rest, "/");
}

/* A build checks out libraries too: prefer the project's repository, then the last checkout. */
static const json_t *main_checkout(const json_t *build, const char *project)
{
    const json_t *actions = json_object_get(build, "actions");
    const json_t *last = NULL;
    for (size_t i = 0; i < json_array_size(actions); i++) {
        const json_t *action = json_array_get(actions, i);
        if (!revision_of(action))
            continue;
        if (is_remote_of(remote_of(action), project))
            return action;
        last = action;
    }
    return last;
}

static const json_t *changes(const json_t *build)
{
    const json_t *sets = json_object_get(build, "changeSets");
    const json_t *set = json_array_size(sets) ? json_array_get(sets, json_array_size(sets) - 1)
                                              : json_object_get(build, "changeSet");
    return json_object_get(set, "items");
}

static const char *newest_change(const json_t *build)
{
    const json_t *items = changes(build);
    return find_text(json_array_get(items, json_array_size(items) - 1), "commitId");
}

char *build_commit_range(const json_t *build, const json_t *good, const char *project)
{
    const json_t *checkout = main_checkout(build, project);
    const char *to = checkout ? revision_of(checkout) : newest_change(build);
    const char *from =
        checkout ? revision_at_remote(good, remote_of(checkout)) : newest_change(good);
    if (from && to)
        return g_str_equal(from, to) ? NULL : g_strconcat(from, "..", to, NULL);
    const char *first = find_text(json_array_get(changes(build), 0), "commitId");
    if (first && to && number_at(good, "number") + 1 == number_at(build, "number"))
        return g_strconcat(first, "^..", to, NULL);
    return NULL;
}
