#include "extract/hints/details.h"

#include <string.h>

#include "extract/triggers.h"
#include "model/text.h"

enum { MAX_VALUE_CHARACTERS = 80, MAX_FLAGS = 24 };

typedef struct {
    char *name;
    const char *trigger;
    Pattern *pattern;
    char *value; /* NULL if the pattern's first group is the value */
} DetailRule;

struct DetailRules {
    GArray *list;
    GPtrArray *triggers;
    Triggers *finder; /* owners are places in `list` */
};

static void rule_clear(void *pointer)
{
    DetailRule *rule = pointer;
    g_free(rule->name);
    pattern_free(rule->pattern);
    g_free(rule->value);
}

DetailRules *detail_rules_new(void)
{
    DetailRules *rules = g_new(DetailRules, 1);
    *rules =
        (DetailRules){g_array_new(FALSE, FALSE, sizeof(DetailRule)), names_new(), triggers_new()};
    g_array_set_clear_func(rules->list, rule_clear);
    return rules;
}

void detail_rules_free(DetailRules *rules)
{
    g_array_unref(rules->list);
    g_ptr_array_unref(rules->triggers);
    triggers_free(rules->finder);
    g_free(rules);
}

gboolean detail_rules_add(DetailRules *rules, const RuleLine *line, GError **error)
{
    PATTERN(form, "^([a-z]\\w*)\\s+\"([^\"]{4,})\"\\s+(.+?)(?:\\s+=>\\s*(.+))?$");
    Groups parts;
    if (!pattern_find(&form, line->value, &parts))
        return rule_line_fail(
            line, error,
            "detail needs a name, a trigger of at least 4 bytes in double quotes, "
            "and a pattern");
    g_autofree char *source = group_text(&parts, 3);
    Pattern *pattern = rule_line_pattern(line, source, error);
    if (!pattern)
        return FALSE;
    char *trigger = group_text(&parts, 2);
    g_ptr_array_add(rules->triggers, trigger);
    triggers_add(rules->finder, trigger, rules->list->len);
    DetailRule rule = {group_text(&parts, 1), trigger, pattern, group_text(&parts, 4)};
    g_array_append_val(rules->list, rule);
    return TRUE;
}

gboolean detail_rules_define(const DetailRules *rules, const char *name)
{
    for (guint i = 0; i < rules->list->len; i++)
        if (g_str_equal(g_array_index(rules->list, DetailRule, i).name, name))
            return TRUE;
    return FALSE;
}

const GPtrArray *detail_rules_triggers(const DetailRules *rules)
{
    return rules->triggers;
}

/* Only the options that tune a VM: a command line's other words may be paths or passwords. */
static char *tuning_flags(const char *words)
{
    PATTERN(flag, "(?<![^ ])-X(?:X:[-+]\\w+|X:\\w+=\\d[\\d.]*\\w?|(?:m[sxn]|ss)\\d+\\w?|int|comp|rs"
                  "|(?:gcpolicy|check|share):\\w+)(?![^ ])");
    GString *flags = g_string_new(NULL);
    Groups found = {0};
    for (int count = 0;
         count < MAX_FLAGS && pattern_find_in(&flag, words, strlen(words), found.end[0], &found);
         count++)
        g_string_append_printf(flags, "%s%.*s", count ? " " : "", found.end[0] - found.start[0],
                               words + found.start[0]);
    return g_string_free(flags, flags->len == 0);
}

/* Bytes, kilobytes, megabytes or gigabytes, in the unit that suits. */
static char *readable_size(const char *size)
{
    static const char units[] = "kmg";
    char *after = NULL;
    double megabytes =
        (double)g_ascii_strtoull(size, &after, g_str_has_prefix(size, "0x") ? 16 : 10);
    const char *unit = strchr(units, g_ascii_tolower(after[*after == ' ']));
    megabytes *= (unit && *unit ? 1 << 10 * (unit - units + 1) : 1) / (1024.0 * 1024);
    if (megabytes < 1024)
        return megabytes < 1 ? NULL : g_strdup_printf("%.0f MB", megabytes);
    guint64 tenths = (guint64)MIN(megabytes / 102.4 + 0.5, 1e15);
    return tenths % 10
               ? g_strdup_printf("%" G_GUINT64_FORMAT ".%d GB", tenths / 10, (int)(tenths % 10))
               : g_strdup_printf("%" G_GUINT64_FORMAT " GB", tenths / 10);
}

static char *value_in_line(const DetailRule *rule, const char *line, Groups *groups)
{
    if (!pattern_find(rule->pattern, line, groups))
        return NULL;
    if (rule->value)
        return g_strdup(rule->value);
    g_autofree char *text = group_text(groups, 1);
    if (!text)
        return NULL;
    if (g_str_equal(rule->name, "flags"))
        return tuning_flags(text);
    if (strstr(rule->name, "memory") || strstr(rule->name, "heap"))
        return readable_size(text);
    return text_one_line(text, MAX_VALUE_CHARACTERS);
}

static char *value_in_excerpt(const DetailRule *rule, const char *excerpt)
{
    for (const char *at = excerpt; (at = strstr(at, rule->trigger));) {
        const char *before = memrchr(excerpt, '\n', at - excerpt);
        const char *start = before ? before + 1 : excerpt;
        at = strchrnul(at, '\n');
        g_autofree char *line = g_strndup(start, at - start);
        char *value = value_in_line(rule, line, &(Groups){0});
        if (value)
            return value;
    }
    return NULL;
}

/* The places of the rules whose triggers the text holds, in order. */
static GArray *rules_triggered_by(const DetailRules *rules, const char *text)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(guint));
    triggers_in(rules->finder, text, places);
    return places;
}

char *details_worth_keeping(const DetailRules *rules, const char *line, const char *excerpt)
{
    g_autoptr(GArray) places = rules_triggered_by(rules, line);
    for (guint i = 0; i < places->len; i++) {
        const DetailRule *rule =
            &g_array_index(rules->list, DetailRule, g_array_index(places, guint, i));
        Groups groups;
        g_autofree char *value = value_in_line(rule, line, &groups);
        if (!value)
            continue;
        g_autofree char *kept = g_str_equal(rule->name, "flags") && !rule->value
                                    ? g_strdup_printf("%.*s%s\n", groups.start[1], line, value)
                                    : g_strconcat(line, "\n", NULL);
        g_autofree char *known = value_in_excerpt(rule, excerpt);
        /* What cannot be read back would be added again and again. */
        g_autofree char *again = known ? NULL : value_in_excerpt(rule, kept);
        if (again)
            return g_steal_pointer(&kept);
        /* No other rule may keep the whole of a command line. */
        if (g_str_equal(rule->name, "flags"))
            break;
    }
    return NULL;
}

GHashTable *details_read(const DetailRules *rules, const char *excerpt)
{
    GHashTable *details = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GArray) places = rules_triggered_by(rules, excerpt ? excerpt : "");
    for (guint i = 0; i < places->len; i++) {
        const DetailRule *rule =
            &g_array_index(rules->list, DetailRule, g_array_index(places, guint, i));
        char *value =
            g_hash_table_contains(details, rule->name) ? NULL : value_in_excerpt(rule, excerpt);
        if (value)
            g_hash_table_insert(details, rule->name, value);
    }
    return details;
}
