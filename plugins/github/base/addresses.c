#include "github/base/addresses.h"

#include <string.h>

static gboolean is_name_part(const char *part)
{
    size_t length = strlen(part);
    return strspn(part, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_.") == length &&
           strspn(part, ".") < length;
}

gboolean is_repository_name(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", 2);
    return g_strv_length(parts) == 2 && is_name_part(parts[0]) && is_name_part(parts[1]);
}

static GRegex *parameter_pattern(const char *name)
{
    g_autofree char *pattern = g_strdup_printf("(?<=[?&])%s=([0-9]{1,9})(?:&|$)", name);
    return g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
}

gint64 url_query_number(const char *url, const char *name)
{
    g_autoptr(GRegex) pattern = parameter_pattern(name);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *digits =
        g_regex_match(pattern, url, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return digits ? g_ascii_strtoll(digits, NULL, 10) : 0;
}

char *url_with_number(const char *url, const char *name, gint64 number)
{
    g_autoptr(GRegex) pattern = parameter_pattern(name);
    g_autofree char *rest = g_regex_replace_literal(pattern, url, -1, 0, "", 0, NULL);
    const char *joint = g_str_has_suffix(rest, "&") || g_str_has_suffix(rest, "?") ? "" : "&";
    return g_strdup_printf("%s%s%s=%" G_GINT64_FORMAT, rest, joint, name, number);
}

gint64 parse_issue_url(const char *url, char **repository)
{
    g_autofree char *path = g_strndup(url, strcspn(url, "?#"));
    if (g_str_has_suffix(path, "/"))
        path[strlen(path) - 1] = '\0';
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    guint count = g_strv_length(parts);
    gint64 number = 0;
    if (count < 4 || !g_str_equal(parts[count - 2], "issues") ||
        !g_ascii_string_to_signed(parts[count - 1], 10, 1, G_MAXINT, &number, NULL))
        return 0;
    g_autofree char *name = g_strjoin("/", parts[count - 4], parts[count - 3], NULL);
    if (!is_repository_name(name))
        return 0;
    if (repository)
        *repository = g_steal_pointer(&name);
    return number;
}

static gint64 group_number(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits ? g_ascii_strtoll(digits, NULL, 10) : 0;
}

gint64 parse_run_path(const char *path, char **repository, gint64 *job)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^([^/]+/[^/]+)/actions/runs/([0-9]{1,18})(?:/jobs?/([0-9]{1,18}))?(?:$|[/?#])",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, path, 0, &match))
        return 0;
    *repository = g_match_info_fetch(match, 1);
    if (job)
        *job = group_number(match, 3);
    return group_number(match, 2);
}

gboolean is_commit_hash(const char *text)
{
    return g_regex_match_simple("^[0-9a-f]{7,64}\\z", text, G_REGEX_RAW, 0);
}
