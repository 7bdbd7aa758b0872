#include "extract/rule_set.h"

#include <stdatomic.h>
#include <string.h>
#include <xxhash.h>

#include "extract/described/catalogue.h"
#include "model/error.h"
#include "model/text.h"

static const char *const keywords[] = {
    "skip", "handler", "stop", "generic", "ignore", "infrastructure", "rename", "subsystem", NULL};

typedef struct {
    Pattern *pattern;
    char *value;
    gboolean own;
} Rule;

enum { REMEMBERED_ANSWERS = 1 << 15 };

/* Two for each kind of rule: whether it has been tried on the text, and whether it fits. */
#define ANSWER_BITS (((guint64)1 << 2 * RULE_KINDS) - 1)

struct Rules {
    _Atomic guint64 *answers; /* a text's hash, and ANSWER_BITS */
    GPtrArray *lists[RULE_KINDS];
    Pattern *shipped[RULE_KINDS]; /* each list's rules as one pattern, or NULL if there are none */
    Pattern *own[RULE_KINDS];
    Definitions *definitions;
    Catalogue *catalogue;
    Hints *hints;
    FormatTable *formats;
    GChecksum *checksum;
    const char *digest;
};

static void rule_free(void *pointer)
{
    Rule *rule = pointer;
    pattern_free(rule->pattern);
    g_free(rule->value);
    g_free(rule);
}

static void rules_clear(void *pointer)
{
    Rules *rules = pointer;
    for (RuleKind kind = 0; kind < RULE_KINDS; kind++) {
        g_ptr_array_unref(rules->lists[kind]);
        pattern_free(rules->shipped[kind]);
        pattern_free(rules->own[kind]);
    }
    g_free(rules->answers);
    g_clear_pointer(&rules->formats, format_table_free);
    catalogue_free(rules->catalogue);
    definitions_free(rules->definitions);
    hints_free(rules->hints);
    g_checksum_free(rules->checksum);
}

Rules *rules_ref(Rules *rules)
{
    return g_atomic_rc_box_acquire(rules);
}

void rules_unref(Rules *rules)
{
    if (rules)
        g_atomic_rc_box_release_full(rules, rules_clear);
}

static gboolean matches_part(RuleKind kind)
{
    return kind == RULE_IGNORE || kind == RULE_INFRASTRUCTURE || kind == RULE_RENAME;
}

static gboolean add_rule(Rules *rules, const RuleLine *line, GError **error)
{
    PATTERN(form, "^((?:\\S++|\\s++(?!=>))*+)(?:\\s+=>\\s*(.*))?$");
    int kind = rule_word_place(line->keyword, keywords);
    Groups parts;
    if (kind < 0)
        return rule_line_fail(line, error,
                              "\"%s\" is no keyword of a rule (such as skip), a format (such as "
                              "header) or a hint",
                              line->keyword);
    if (!pattern_find(&form, line->value, &parts) || !group_is_set(&parts, 1))
        return rule_line_fail(line, error, "%s needs a pattern", line->keyword);
    if ((kind >= RULE_RENAME) != (parts.start[2] >= 0) ||
        (kind == RULE_SUBSYSTEM && !group_is_set(&parts, 2)))
        return rule_line_fail(line, error,
                              kind >= RULE_RENAME ? "%s needs \"=> VALUE\"" : "%s takes no \"=>\"",
                              line->keyword);
    g_autofree char *written = group_text(&parts, 1);
    /* In a rule, braces around a name that is not defined are plain text. */
    g_autofree char *expanded = definitions_expand(rules->definitions, line, written, NULL);
    const char *source = expanded ? expanded : written;
    Pattern *pattern = rule_line_pattern(line, source, error);
    if (pattern && !matches_part(kind)) {
        g_autofree char *whole = g_strdup_printf("^(?:%s)$", source);
        pattern_free(pattern);
        pattern = rule_line_pattern(line, whole, error);
    }
    if (!pattern)
        return FALSE;
    Rule *rule = g_new(Rule, 1);
    *rule =
        (Rule){pattern, group_is_set(&parts, 2) ? group_text(&parts, 2) : g_strdup(""), line->own};
    g_ptr_array_add(rules->lists[kind], rule);
    return TRUE;
}

static gboolean read_line(void *context, const RuleLine *line, GError **error)
{
    Rules *rules = context;
    g_checksum_update(rules->checksum, (const guchar *)line->keyword,
                      (gssize)strlen(line->keyword) + 1);
    g_checksum_update(rules->checksum, (const guchar *)line->value,
                      (gssize)strlen(line->value) + 1);
    if (g_str_equal(line->keyword, "define"))
        return definitions_add(rules->definitions, line, error);
    if (hints_know(line))
        return hints_read(rules->hints, line, error);
    return catalogue_knows(line) ? catalogue_read(rules->catalogue, line, error)
                                 : add_rule(rules, line, error);
}

static gboolean end_file(void *context, GError **error)
{
    Rules *rules = context;
    return catalogue_end_file(rules->catalogue, error) && hints_end_file(rules->hints, error);
}

static gboolean combine(Rules *rules, RuleKind kind, gboolean own, PatternCare care, GError **error)
{
    g_autoptr(GString) branches = g_string_new(NULL);
    for (guint i = 0; i < rules->lists[kind]->len; i++) {
        const Rule *rule = rules->lists[kind]->pdata[i];
        if (rule->own == own)
            g_string_append_printf(branches, "|(?:%s)", rule->pattern->source);
    }
    if (!branches->len)
        return TRUE;
    g_autofree char *source =
        g_strdup_printf("%s(?|%s)", matches_part(kind) ? "" : "^", branches->str + 1);
    Pattern **any = own ? &rules->own[kind] : &rules->shipped[kind];
    *any = pattern_new(source, care, error);
    if (!*any)
        g_prefix_error(error, "the %s rules together: ", keywords[kind]);
    return *any != NULL;
}

static Rules *load(const char *shipped, PatternCare care, const char *const *own, GError **error)
{
    static const char *const folders[] = {"rules", "formats", "hints"};
    g_autoptr(Rules) rules = g_atomic_rc_box_new0(Rules);
    for (RuleKind kind = 0; kind < RULE_KINDS; kind++)
        rules->lists[kind] = g_ptr_array_new_with_free_func(rule_free);
    rules->answers = g_malloc0_n(REMEMBERED_ANSWERS, sizeof *rules->answers);
    rules->definitions = definitions_new();
    rules->catalogue = catalogue_new(rules->definitions);
    rules->hints = hints_new();
    rules->checksum = g_checksum_new(G_CHECKSUM_SHA1);
    g_checksum_update(rules->checksum, (const guchar *)G_STRINGIFY(FINGERPRINT_VERSION), -1);
    const RuleReader reader = {read_line, end_file, rules, care};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *folder = g_build_filename(shipped, folders[i], NULL);
        if (!rule_files_read(folder, FALSE, &reader, error))
            return NULL;
    }
    for (; own && *own; own++)
        if (!rule_files_read(*own, TRUE, &reader, error))
            return NULL;
    for (RuleKind kind = 0; kind < RULE_KINDS; kind++)
        if (!combine(rules, kind, FALSE, care, error) ||
            !combine(rules, kind, TRUE, PATTERN_COUNTED, error))
            return NULL;
    rules->formats = format_table_new(catalogue_formats(rules->catalogue),
                                      detail_rules_triggers(hints_detail_rules(rules->hints)));
    rules->digest = g_checksum_get_string(rules->checksum);
    return g_steal_pointer(&rules);
}

Rules *rules_load(const char *shipped, const char *const *own, GError **error)
{
    return load(shipped, PATTERN_TRUSTED, own, error);
}

gboolean rules_check_shipped(const char *shipped, GError **error)
{
    g_autoptr(Rules) rules = load(shipped, PATTERN_CHECKED, NULL, error);
    return rules != NULL;
}

const char *rules_digest(const Rules *rules)
{
    return rules->digest;
}

const FormatTable *rules_formats(const Rules *rules)
{
    return rules->formats;
}

const Hints *rules_hints(const Rules *rules)
{
    return rules->hints;
}

gboolean rules_match(const Rules *rules, RuleKind kind, const char *text)
{
    if (!text)
        return FALSE;
    guint64 key = XXH3_64bits(text, strlen(text)) & ~ANSWER_BITS;
    _Atomic guint64 *slot = &rules->answers[(key >> 2 * RULE_KINDS) % REMEMBERED_ANSWERS];
    guint64 answers = atomic_load_explicit(slot, memory_order_relaxed);
    guint64 known = (guint64)1 << 2 * kind, fitting = known << 1;
    if ((answers & ~ANSWER_BITS) != key)
        answers = key;
    if (answers & known)
        return (answers & fitting) != 0;
    gboolean fits = rules->shipped[kind] && pattern_find(rules->shipped[kind], text, NULL);
    if (!fits && rules->own[kind]) {
        fits = pattern_find(rules->own[kind], text, NULL);
        if (pattern_gave_up())
            return FALSE;
    }
    atomic_store_explicit(slot, answers | known | (fits ? fitting : 0), memory_order_relaxed);
    return fits;
}

char *rules_rename(const Rules *rules, char *name)
{
    if (!rules_match(rules, RULE_RENAME, name))
        return name;
    for (guint i = 0; i < rules->lists[RULE_RENAME]->len; i++) {
        Rule *rule = rules->lists[RULE_RENAME]->pdata[i];
        name = pattern_replace(rule->pattern, name, rule->value);
    }
    return name;
}

/* The last rule that fits wins, so that a project's own override the shipped ones. */
const char *rules_subsystem(const Rules *rules, const char *text)
{
    if (!rules_match(rules, RULE_SUBSYSTEM, text))
        return NULL;
    for (guint i = rules->lists[RULE_SUBSYSTEM]->len; i-- > 0;) {
        Rule *rule = rules->lists[RULE_SUBSYSTEM]->pdata[i];
        if (pattern_find(rule->pattern, text, NULL))
            return rule->value;
    }
    return NULL;
}
