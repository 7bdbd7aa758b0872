#include "extract/hints/hints.h"

#include <string.h>

#include "extract/described/captures.h"
#include "model/text.h"

static const char *const keywords[] = {"hint", "when", "except", "say", "detail", NULL};

/* What a hint may ask of a signature, beside its top frame and its details. */
static const struct {
    const char *name;
    gsize offset;
} fields[] = {
    {"format", offsetof(Signature, format)},     {"kind", offsetof(Signature, kind)},
    {"message", offsetof(Signature, message)},   {"file", offsetof(Signature, file)},
    {"module", offsetof(Signature, module)},     {"subsystem", offsetof(Signature, subsystem)},
    {"platform", offsetof(Signature, platform)}, {"version", offsetof(Signature, version)},
};

typedef struct {
    char *field;
    Pattern *pattern;
    gboolean wanted;
} Condition;

typedef struct {
    GArray *conditions;
    GPtrArray *sentences;
} Hint;

struct Hints {
    DetailRules *details;
    GPtrArray *list; /* the user's first */
    guint own_count;
    Hint *open;
    RuleLine opening; /* for its path and number alone */
};

static void condition_clear(void *pointer)
{
    Condition *condition = pointer;
    g_free(condition->field);
    pattern_free(condition->pattern);
}

static void hint_free(void *pointer)
{
    Hint *hint = pointer;
    g_array_unref(hint->conditions);
    g_ptr_array_unref(hint->sentences);
    g_free(hint);
}

Hints *hints_new(void)
{
    Hints *hints = g_new(Hints, 1);
    *hints =
        (Hints){.details = detail_rules_new(), .list = g_ptr_array_new_with_free_func(hint_free)};
    return hints;
}

void hints_free(Hints *hints)
{
    detail_rules_free(hints->details);
    g_ptr_array_unref(hints->list);
    g_free(hints);
}

const DetailRules *hints_detail_rules(const Hints *hints)
{
    return hints->details;
}

gboolean hints_know(const RuleLine *line)
{
    return rule_word_place(line->keyword, keywords) >= 0;
}

gboolean hints_end_file(Hints *hints, GError **error)
{
    const Hint *hint = g_steal_pointer(&hints->open);
    return !hint || (hint->conditions->len && hint->sentences->len) ||
           rule_line_fail(&hints->opening, error, "a hint needs a when line and a say line");
}

static gboolean open_hint(Hints *hints, const RuleLine *line, GError **error)
{
    if (!hints_end_file(hints, error))
        return FALSE;
    Hint *hint = hints->open = g_new(Hint, 1);
    *hint = (Hint){g_array_new(FALSE, FALSE, sizeof(Condition)), names_new()};
    g_array_set_clear_func(hint->conditions, condition_clear);
    g_ptr_array_insert(hints->list, line->own ? (int)hints->own_count++ : -1, hint);
    hints->opening = *line;
    return TRUE;
}

static gboolean check_field(const Hints *hints, const RuleLine *line, const char *name,
                            GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        if (g_str_equal(fields[i].name, name))
            return TRUE;
    return g_str_equal(name, "frame") || detail_rules_define(hints->details, name) ||
           rule_line_fail(line, error, "\"%s\" is no key of a signature, and no detail above",
                          name);
}

static gboolean add_condition(Hints *hints, const RuleLine *line, GError **error)
{
    g_autofree char *field = g_strndup(line->value, strcspn(line->value, " \t"));
    const char *source = rule_next_word(line->value);
    if (!*source)
        return rule_line_fail(line, error, "%s needs a key and a pattern", line->keyword);
    g_autofree char *whole = g_strdup_printf("^(?:%s)$", source);
    Pattern *pattern =
        check_field(hints, line, field, error) ? rule_line_pattern(line, whole, error) : NULL;
    if (!pattern)
        return FALSE;
    Condition condition = {g_steal_pointer(&field), pattern, g_str_equal(line->keyword, "when")};
    g_array_append_val(hints->open->conditions, condition);
    return TRUE;
}

static gboolean add_sentence(Hints *hints, const RuleLine *line, GError **error)
{
    gsize length = 0;
    for (const char *at = line->value; (at = template_variable(at, &length)); at++) {
        g_autofree char *name = g_strndup(at + 1, length);
        if (!check_field(hints, line, name, error))
            return FALSE;
    }
    g_ptr_array_add(hints->open->sentences, g_strdup(line->value));
    return *line->value || rule_line_fail(line, error, "say needs a sentence");
}

gboolean hints_read(Hints *hints, const RuleLine *line, GError **error)
{
    if (g_str_equal(line->keyword, "detail"))
        return detail_rules_add(hints->details, line, error);
    if (g_str_equal(line->keyword, "hint"))
        return open_hint(hints, line, error);
    if (!hints->open)
        return rule_line_fail(line, error, "%s belongs under a line \"hint NAME\"", line->keyword);
    return (g_str_equal(line->keyword, "say") ? add_sentence : add_condition)(hints, line, error);
}

static const char *value_of(const char *name, const Signature *signature, GHashTable *details)
{
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        if (g_str_equal(fields[i].name, name))
            return G_STRUCT_MEMBER(char *, signature, fields[i].offset);
    if (g_str_equal(name, "frame"))
        return signature->frames->len ? signature->frames->pdata[0] : NULL;
    return g_hash_table_lookup(details, name);
}

static gboolean fits(const Hint *hint, const Signature *signature, GHashTable *details)
{
    for (guint i = 0; i < hint->conditions->len; i++) {
        const Condition *condition = &g_array_index(hint->conditions, Condition, i);
        if (pattern_find(condition->pattern, value_of(condition->field, signature, details),
                         NULL) != condition->wanted)
            return FALSE;
    }
    return TRUE;
}

/* NULL if a value is unknown. The values are strangers' text, so only plain ones are quoted. */
static char *fill_sentence(const char *sentence, const Signature *signature, GHashTable *details)
{
    PATTERN(plain, "^[\\w .:=+-]{1,200}$");
    g_autoptr(GPtrArray) names = names_new();
    Captures values = {0};
    gsize length = 0;
    for (const char *at = sentence;
         values.count < MAX_CAPTURES && (at = template_variable(at, &length)); at++) {
        char *name = g_strndup(at + 1, length);
        g_ptr_array_add(names, name);
        const char *value = value_of(name, signature, details);
        if (pattern_find(&plain, value, NULL))
            values.list[values.count++] = (Capture){name, value, (int)strlen(value), 0};
    }
    return template_fill(sentence, &values);
}

/* The first sentence must be whole, and any other is left out if it is not. */
static char *words_of(const Hint *hint, const Signature *signature, GHashTable *details)
{
    GString *words = g_string_new(NULL);
    for (guint i = 0; i < hint->sentences->len && (i == 0 || words->len); i++) {
        g_autofree char *sentence = fill_sentence(hint->sentences->pdata[i], signature, details);
        if (sentence)
            g_string_append_printf(words, "%s%s", i ? " " : "", sentence);
    }
    return g_string_free(words, words->len == 0);
}

void hints_explain(const Hints *hints, Signature *signature, const char *excerpt)
{
    g_autoptr(GHashTable) details = details_read(hints->details, excerpt);
    signature->vendor = g_strdup(g_hash_table_lookup(details, "vendor"));
    signature->os = g_strdup(g_hash_table_lookup(details, "os"));
    signature->flags = g_strdup(g_hash_table_lookup(details, "flags"));
    signature->memory = g_strdup(g_hash_table_lookup(details, "memory"));
    signature->memory_limit = g_strdup(g_hash_table_lookup(details, "memory_limit"));
    signature->heap = g_strdup(g_hash_table_lookup(details, "heap"));
    for (guint i = 0; i < hints->list->len && !signature->hint; i++)
        if (fits(hints->list->pdata[i], signature, details))
            signature->hint = words_of(hints->list->pdata[i], signature, details);
}
