#include "address.h"

#include <fnmatch.h>
#include <string.h>

/* What Jenkins leaves unescaped in a path. */
#define PLAIN_PUNCTUATION "!$&'()*+,=@"

static BuildAddress *build_address_new(const char *job, const char *configuration, gint64 number)
{
    BuildAddress *address = g_new(BuildAddress, 1);
    *address = (BuildAddress){g_strdup(job), g_strdup(configuration), number, FALSE};
    return address;
}

BuildAddress *build_address_copy(const BuildAddress *address)
{
    BuildAddress *copy = build_address_new(address->job, address->configuration, address->number);
    copy->in_multibranch = address->in_multibranch;
    return copy;
}

void build_address_free(BuildAddress *address)
{
    if (!address)
        return;
    g_free(address->job);
    g_free(address->configuration);
    g_free(address);
}

/* The decoded segments of a path, up to the first that is badly escaped or leads upwards. */
static GStrv split_path(const char *path)
{
    g_autofree char *bare = g_strndup(path, strcspn(path, "?#"));
    g_auto(GStrv) raw = g_strsplit(bare, "/", -1);
    g_autoptr(GStrvBuilder) segments = g_strv_builder_new();
    for (char **part = raw; *part; part++) {
        g_autofree char *segment = g_uri_unescape_string(*part, NULL);
        if (!segment || strstr(segment, "/.") || g_str_has_prefix(segment, "../") ||
            g_str_has_prefix(segment, "./") || g_str_equal(segment, "..") ||
            !g_utf8_validate(segment, -1, NULL))
            break;
        if (*segment && !g_str_equal(segment, "."))
            g_strv_builder_add(segments, segment);
    }
    return g_strv_builder_end(segments);
}

static gint64 build_number(const char *segment)
{
    gint64 number = 0;
    if (segment)
        g_ascii_string_to_signed(segment, 10, 1, G_MAXINT32, &number, NULL);
    return number;
}

static gboolean is_configuration(const char *segment)
{
    return segment && (strchr(segment, '=') || g_str_equal(segment, "default"));
}

/* PIPELINE/detail/BRANCH/NUMBER, where a job with no branches repeats its own name. */
static BuildAddress *parse_blue_ocean(char **segments)
{
    if (g_strv_length(segments) < 4 || !g_str_equal(segments[1], "detail") ||
        !build_number(segments[3]))
        return NULL;
    g_autofree char *leaf = g_path_get_basename(segments[0]);
    g_autoptr(GString) branch = g_string_new(segments[2]);
    g_string_replace(branch, "/", "%2F", 0);
    g_autofree char *job = g_str_equal(leaf, segments[2])
                               ? g_strdup(segments[0])
                               : g_strconcat(segments[0], "/", branch->str, NULL);
    return build_address_new(job, NULL, build_number(segments[3]));
}

BuildAddress *build_address_parse(const char *path)
{
    g_auto(GStrv) segments = split_path(path);
    if (g_str_has_prefix(path, "blue/organizations/jenkins/"))
        return parse_blue_ocean(segments + 3);
    g_autoptr(GString) job = g_string_new(NULL);
    char **next = segments;
    for (; next[0] && next[1]; next += 2) {
        if (g_str_equal(next[0], "job"))
            g_string_append_printf(job, "%s%s", job->len ? "/" : "", next[1]);
        else if (!g_str_equal(next[0], "view"))
            break;
    }
    const char *configuration = is_configuration(*next) ? *next++ : NULL;
    gint64 number = build_number(*next);
    if (!job->len || !number)
        return NULL;
    if (!configuration && is_configuration(next[1]))
        configuration = next[1];
    return build_address_new(job->str, configuration, number);
}

char *configuration_in_url(const char *url)
{
    g_auto(GStrv) segments = split_path(url);
    for (guint i = g_strv_length(segments); i > 0; i--)
        if (!build_number(segments[i - 1]))
            return is_configuration(segments[i - 1]) ? g_strdup(segments[i - 1]) : NULL;
    return NULL;
}

static void append_segment(GString *url, const char *name)
{
    g_string_append_uri_escaped(url, name, PLAIN_PUNCTUATION, FALSE);
    g_string_append_c(url, '/');
}

char *job_url(const char *server, const char *job)
{
    GString *url = g_string_new(server);
    g_auto(GStrv) names = g_strsplit(job, "/", -1);
    for (char **name = names; *name; name++)
        append_segment(g_string_append(url, "job/"), *name);
    return g_string_free(url, FALSE);
}

char *build_url(const char *server, const BuildAddress *address)
{
    g_autofree char *job = job_url(server, address->job);
    GString *url = g_string_new(job);
    if (address->configuration)
        append_segment(url, address->configuration);
    g_string_append_printf(url, "%" G_GINT64_FORMAT "/", address->number);
    return g_string_free(url, FALSE);
}

char *address_job_name(const BuildAddress *address)
{
    g_autofree char *job =
        address->in_multibranch ? g_path_get_dirname(address->job) : g_strdup(address->job);
    return g_strjoin("/", job, address->configuration, NULL);
}

char *address_branch(const BuildAddress *address)
{
    const char *slash = address->in_multibranch ? strrchr(address->job, '/') : NULL;
    return slash ? g_uri_unescape_string(slash + 1, NULL) : NULL;
}

gboolean is_multibranch_class(const char *class_name)
{
    return g_str_has_suffix(class_name, "MultiBranchProject");
}

gboolean pattern_names_job(const char *pattern, const char *job)
{
    return fnmatch(pattern, job, FNM_PATHNAME | FNM_LEADING_DIR) == 0;
}

gboolean job_is_watched(const char *const *patterns, const char *job)
{
    for (; *patterns; patterns++)
        if (pattern_names_job(*patterns, job))
            return TRUE;
    return FALSE;
}

gboolean folder_may_hold_watched(const char *const *patterns, const char *folder)
{
    for (const char *const *pattern = patterns; *pattern; pattern++) {
        for (const char *end = strchr(*pattern, '/'); end; end = strchr(end + 1, '/')) {
            g_autofree char *start = g_strndup(*pattern, end - *pattern);
            if (fnmatch(start, folder, FNM_PATHNAME) == 0)
                return TRUE;
        }
    }
    return job_is_watched(patterns, folder);
}
