#include "model/versions.h"

#include <string.h>

#include "model/text.h"

enum { VERSION_PARTS = 4, OLDEST_JDK = 6, LAST_SHARED_8U = 202 };

typedef struct {
    guint64 parts[VERSION_PARTS];
    gboolean early; /* a build from before that release */
    char name[VERSION_NAME_BYTES];
} Version;

/* Reads 23, 21.0.5-oracle, 26-ea+25, v0.48.0, openjdk8u402 and 1.8.0_402. */
static gboolean version_parse(const char *text, Version *version)
{
    static const char *const prefixes[] = {"openjdk", "jdk-", "jdk", "v"};
    for (gsize i = 0; text && i < G_N_ELEMENTS(prefixes); i++)
        if (g_ascii_strncasecmp(text, prefixes[i], strlen(prefixes[i])) == 0)
            text += strlen(prefixes[i]);
    if (!text || !g_ascii_isdigit(*text))
        return FALSE;
    *version = (Version){0};
    const char *at = g_str_has_prefix(text, "1.") && strchr(text, '_') ? text + 2 : text;
    for (int part = 0; part < VERSION_PARTS; part++) {
        version->parts[part] = g_ascii_strtoull(at, (char **)&at, 10);
        if (!*at || !strchr("._u", *at) || !g_ascii_isdigit(at[1]))
            break;
        part += *at++ == 'u';
    }
    g_strlcpy(version->name, text, MIN((gsize)(at - text) + 1, sizeof version->name));
    version->early = g_regex_match_simple("^[-.](ea|internal|beta|preview|rc|m\\d)", at,
                                          G_REGEX_CASELESS | G_REGEX_RAW, 0);
    /* "17-pool" and "8.0.x" name a line, and no release. */
    return !g_str_has_prefix(at, "-pool") && !g_str_has_prefix(at, ".x");
}

static int version_compare(const Version *first, const Version *second)
{
    for (int part = 0; part < VERSION_PARTS; part++)
        if (first->parts[part] != second->parts[part])
            return first->parts[part] < second->parts[part] ? -1 : 1;
    return 0;
}

/* A fix is in the later releases of its own line: one in 21.0.5 is in 21.0.6 but may not be in 22,
 * and one in 23 is in everything after. */
static gboolean contains_fix(const Version *used, const Version *fix)
{
    int last = VERSION_PARTS - 1;
    while (last > 0 && fix->parts[last] == 0)
        last--;
    return memcmp(used->parts, fix->parts, last * sizeof fix->parts[0]) == 0 &&
           version_compare(fix, used) <= 0;
}

/* 23, 21.0.5 and 8u402 are numbered as the JDK is; 9.0, 9.0.0 and 9.4.1 are not. */
static gboolean looks_like_jdk(const Version *version)
{
    return version->parts[0] >= OLDEST_JDK && version->parts[1] == 0 &&
           !g_str_has_suffix(version->name, ".0");
}

/* The version in a signature that is numbered as the match's fixes are. */
static const char *comparable_version(const Signature *signature, const Report *match,
                                      const Version *fix)
{
    const char *line = match->version_line;
    if (!line)
        line = fix->parts[0] == 0 ? "vm" : looks_like_jdk(fix) ? "jdk" : "own";
    if (g_str_equal(line, "vm"))
        return signature->vm_version;
    if (g_str_equal(line, "dotnet"))
        return g_str_equal(signature->format, "dotnet") ? signature->version : NULL;
    gboolean jvm = g_str_equal(signature->format, "hotspot") || signature->vm_version;
    return jvm && g_str_equal(line, "jdk") ? signature->version : NULL;
}

/* JBS also records the backports to Oracle's own builds, which no OpenJDK build has. */
static gboolean is_for_oracle_alone(const Report *match, const char *name, const Version *fix)
{
    return g_str_has_suffix(name, "-oracle") ||
           (g_str_has_prefix(match->id, "JDK-") && g_str_has_prefix(name, "8u") &&
            fix->parts[2] > LAST_SHARED_8U);
}

static gboolean version_in_use(const Report *match, const Report *report,
                               const GPtrArray *signatures, const Version *fix, Version *used)
{
    for (guint i = 0; i < signatures->len; i++)
        if (version_parse(comparable_version(signatures->pdata[i], match, fix), used))
            return TRUE;
    return report->versions->len == 1 && g_str_equal(match->project, report->project) &&
           version_parse(report->versions->pdata[0], used);
}

static int compare_versions(const void *first, const void *second)
{
    return version_compare(first, second);
}

static FixStanding standing_at(FixPresence presence, const Version *fix, const Version *used)
{
    FixStanding standing = {.presence = presence};
    g_strlcpy(standing.fix, fix->name, sizeof standing.fix);
    g_strlcpy(standing.used, used ? used->name : "", sizeof standing.used);
    return standing;
}

FixStanding fix_standing(const Report *issue, const Report *report, const GPtrArray *signatures)
{
    g_autoptr(GArray) fixes = g_array_new(FALSE, FALSE, sizeof(Version));
    for (guint i = 0; i < issue->fix_versions->len; i++) {
        Version fix;
        const char *name = issue->fix_versions->pdata[i];
        if (version_parse(name, &fix) && !is_for_oracle_alone(issue, name, &fix))
            g_array_append_val(fixes, fix);
    }
    if (fixes->len == 0)
        return (FixStanding){0};
    g_array_sort(fixes, compare_versions);
    const Version *newest = &g_array_index(fixes, Version, fixes->len - 1);
    Version used;
    if (!version_in_use(issue, report, signatures, newest, &used))
        return standing_at(FIX_UNKNOWN, newest, NULL);
    const Version *next = NULL;
    for (guint i = 0; i < fixes->len; i++) {
        const Version *fix = &g_array_index(fixes, Version, i);
        int order = version_compare(fix, &used);
        if (order == 0 && used.early)
            return standing_at(FIX_UNKNOWN, newest, NULL);
        if (contains_fix(&used, fix))
            return standing_at(FIX_INCLUDED, fix, &used);
        if (order > 0 && !next)
            next = fix;
    }
    return next ? standing_at(FIX_LACKED, next, &used) : standing_at(FIX_UNKNOWN, newest, NULL);
}

char *fixes_pack(const Report *issue)
{
    if (!issue->fix_versions->len)
        return NULL;
    GString *packed = g_string_new(issue->version_line);
    for (guint i = 0; i < issue->fix_versions->len; i++)
        g_string_append_printf(packed, "\n%s", (const char *)issue->fix_versions->pdata[i]);
    return g_string_free(packed, FALSE);
}

void fixes_unpack(Report *issue, const char *packed)
{
    g_auto(GStrv) lines = g_strsplit(packed, "\n", -1);
    issue->version_line = *lines[0] ? g_strdup(lines[0]) : NULL;
    for (char **line = lines + 1; *line; line++)
        names_add(issue->fix_versions, *line);
}
