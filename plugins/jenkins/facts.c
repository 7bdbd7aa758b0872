#include "facts.h"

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

static gboolean class_ends_with(const json_t *object, const char *suffix)
{
    return g_str_has_suffix(text_at(object, "_class"), suffix);
}

/* A Pipeline's `timeout` step leaves a cause, as a person does. The Build Timeout plugin does not.
 */
static Ending ending_of_abort(const json_t *build)
{
    Ending ending = ENDING_ABORTED_UNEXPLAINED;
    const json_t *actions = json_object_get(build, "actions");
    for (size_t i = 0; i < json_array_size(actions); i++) {
        const json_t *action = json_array_get(actions, i);
        const json_t *causes = json_object_get(action, "causes");
        if (!class_ends_with(action, ".InterruptedBuildAction"))
            continue;
        for (size_t j = 0; j < json_array_size(causes); j++) {
            if (!class_ends_with(json_array_get(causes, j), "$ExceededTimeout"))
                return ENDING_CALLED_OFF;
            ending = ENDING_FAILED;
        }
    }
    return ending;
}

Ending build_ending(const json_t *build)
{
    const char *result = text_at(build, "result");
    if (flag_at(build, "building") || flag_at(build, "inProgress"))
        return ENDING_NONE_YET;
    if (g_str_equal(result, "SUCCESS"))
        return ENDING_PASSED;
    if (g_str_equal(result, "FAILURE") || g_str_equal(result, "UNSTABLE"))
        return ENDING_FAILED;
    return g_str_equal(result, "ABORTED") ? ending_of_abort(build) : ENDING_CALLED_OFF;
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

static char *build_pull_request(const json_t *build, const BuildAddress *address,
                                const char *project)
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

/* What a multibranch project asked the build to build. */
static const json_t *branch_source_revision(const json_t *build)
{
    const json_t *actions = json_object_get(build, "actions");
    for (size_t i = 0; i < json_array_size(actions); i++)
        if (class_ends_with(json_array_get(actions, i), ".SCMRevisionAction"))
            return json_object_get(json_array_get(actions, i), "revision");
    return NULL;
}

/* Code is a stranger's unless the build shows that it comes from the repository itself. */
static gboolean is_from_fork(const json_t *build, const json_t *head)
{
    const char *remote = parameter(build, "ghprbAuthorRepoGitUrl");
    const char *target = parameter(build, "ghprbGhRepository");
    g_autofree char *origin = remote ? repository_of_remote(remote) : NULL;
    if (origin && target)
        return g_ascii_strcasecmp(origin, target) != 0;
    return !class_ends_with(json_object_get(head, "origin"), "$Default");
}

static void offer_text(json_t *object, const char *key, const char *text)
{
    if (text && *text && !json_object_get(object, key))
        set_text(object, key, text);
}

json_t *build_subject(const json_t *build, const BuildAddress *address, const char *project)
{
    json_auto_t *checkouts = build_checkouts(build);
    const json_t *checkout = main_checkout(checkouts, project);
    const json_t *revision = branch_source_revision(build);
    const json_t *head = json_object_get(revision, "head");
    g_autofree char *pull_request = build_pull_request(build, address, project);
    json_t *subject = json_object();
    if (pull_request) {
        set_text(subject, "pull_request", pull_request);
        set_flag(subject, "fork", is_from_fork(build, head));
        offer_text(subject, "commit", parameter(build, "ghprbActualCommit"));
        offer_text(subject, "commit", find_text(revision, "pullHash"));
        offer_text(subject, "branch", parameter(build, "ghprbTargetBranch"));
        offer_text(subject, "branch", find_text(json_object_get(head, "target"), "name"));
    } else {
        g_autofree char *branch = address_branch(address);
        offer_text(subject, "branch", branch);
        offer_text(subject, "branch", find_text(checkout, "branch"));
    }
    offer_text(subject, "commit", find_text(checkout, "commit"));
    offer_text(subject, "commit", find_text(revision, "hash"));
    return subject;
}
