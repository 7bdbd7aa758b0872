#include "extract/described/catalogue.h"

#include <string.h>

#include "extract/described/captures.h"
#include "extract/triggers.h"
#include "model/text.h"

enum { MAX_REACH = 5000 };

/* Where a keyword may stand. */
enum { IN_FILE = 1, IN_FORMAT = 2, IN_STACK = 4, ANYWHERE = 7 };

struct Catalogue {
    GPtrArray *blocks; /* of Description; a shared stack uses only its `stack` */
    GPtrArray *formats;
    GPtrArray *patterns;
    GHashTable *stacks;
    const Definitions *definitions;
    Description *block; /* the open one */
    int within;
    RuleLine opening;   /* for its path and number alone */
    GHashTable *groups; /* the names that the open block captures */
};

static const char *const rank_names[] = {[RANK_CRASH] = "crash",     [RANK_EXCEPTION] = "exception",
                                         [RANK_TEST] = "test",       [RANK_STACK] = "stack",
                                         [RANK_BUILD] = "build",     [RANK_VERDICT] = "verdict",
                                         [RANK_WRAPPER] = "wrapper", [RANK_PROSE] = NULL};
static const char *const template_names[] = {"kind", "message", "test", NULL};
static const char *const step_names[] = {"find", "goto", "unless", "cause", "take", "frames", NULL};

static void description_free(void *pointer)
{
    Description *description = pointer;
    g_free(description->name);
    g_ptr_array_unref(description->triggers);
    g_ptr_array_unref(description->headers);
    g_ptr_array_unref(description->ends);
    g_array_unref(description->steps);
    for (TemplateField field = 0; field < TEMPLATE_FIELDS; field++)
        g_ptr_array_unref(description->templates[field]);
    g_ptr_array_unref(description->stack.frames);
    g_ptr_array_unref(description->stack.places);
    g_free(description->stack.function);
    g_free(description);
}

static Description *description_new(const RuleLine *line)
{
    Description *description = g_new(Description, 1);
    *description = (Description){.name = g_strdup(line->value),
                                 .own = line->own,
                                 .triggers = names_new(),
                                 .headers = g_ptr_array_new(),
                                 .ends = g_ptr_array_new(),
                                 .steps = g_array_new(FALSE, FALSE, sizeof(Step)),
                                 .templates = {names_new(), names_new(), names_new()},
                                 .stack.frames = g_ptr_array_new(),
                                 .stack.places = g_ptr_array_new(),
                                 .class = -1};
    return description;
}

Catalogue *catalogue_new(const Definitions *definitions)
{
    Catalogue *catalogue = g_new(Catalogue, 1);
    *catalogue =
        (Catalogue){.blocks = g_ptr_array_new_with_free_func(description_free),
                    .formats = g_ptr_array_new(),
                    .patterns = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free),
                    .stacks = g_hash_table_new(g_str_hash, g_str_equal),
                    .definitions = definitions,
                    .within = IN_FILE,
                    .groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return catalogue;
}

void catalogue_free(Catalogue *catalogue)
{
    g_ptr_array_unref(catalogue->blocks);
    g_ptr_array_unref(catalogue->formats);
    g_ptr_array_unref(catalogue->patterns);
    g_hash_table_unref(catalogue->stacks);
    g_hash_table_unref(catalogue->groups);
    g_free(catalogue);
}

const GPtrArray *catalogue_formats(const Catalogue *catalogue)
{
    return catalogue->formats;
}

/* Returns the place of the line's value among `names`, or -1. */
static int choose(const RuleLine *line, const char *const *names, GError **error)
{
    int place = rule_word_place(line->value, names);
    if (place < 0) {
        g_autofree char *choices = g_strjoinv(", ", (char **)names);
        rule_line_fail(line, error, "%s is one of %s", line->keyword, choices);
    }
    return place;
}

static Pattern *compile(Catalogue *catalogue, const RuleLine *line, const char *source,
                        GError **error)
{
    Pattern *pattern =
        definitions_compile(catalogue->definitions, line, source, catalogue->groups, error);
    if (pattern)
        g_ptr_array_add(catalogue->patterns, pattern);
    return pattern;
}

static gboolean check_variables(const Catalogue *catalogue, const GPtrArray *templates,
                                GError **error)
{
    for (guint i = 0; i < templates->len; i++) {
        gsize length = 0;
        for (const char *at = templates->pdata[i]; (at = template_variable(at, &length)); at++) {
            g_autofree char *name = g_strndup(at + 1, length);
            if (!g_hash_table_contains(catalogue->groups, name))
                return rule_line_fail(&catalogue->opening, error,
                                      "this format uses $%s, and has no group (?<%s>...)", name,
                                      name);
        }
    }
    return TRUE;
}

static gboolean check_format(const Catalogue *catalogue, GError **error)
{
    const Description *format = catalogue->block;
    if (!format->triggers->len || !format->headers->len)
        return rule_line_fail(&catalogue->opening, error, "this format needs a %s line",
                              format->headers->len ? "trigger" : "header");
    gboolean reads_own_frames = FALSE;
    for (guint i = 0; i < format->steps->len; i++)
        reads_own_frames |= g_array_index(format->steps, Step, i).stack == &format->stack;
    if (reads_own_frames != (format->stack.frames->len > 0))
        return rule_line_fail(&catalogue->opening, error, "this format needs %s",
                              reads_own_frames ? "a frame line, or a stack's name after frames"
                                               : "a step such as \"frames 5\" to read its frames");
    for (TemplateField field = 0; field < TEMPLATE_FIELDS; field++)
        if (!check_variables(catalogue, format->templates[field], error))
            return FALSE;
    return TRUE;
}

gboolean catalogue_end_file(Catalogue *catalogue, GError **error)
{
    int within = catalogue->within;
    catalogue->within = IN_FILE;
    if (within == IN_STACK && !catalogue->block->stack.frames->len)
        return rule_line_fail(&catalogue->opening, error, "this stack needs a frame line");
    return within != IN_FORMAT || check_format(catalogue, error);
}

static gboolean read_opening(Catalogue *catalogue, const RuleLine *line, GError **error)
{
    if (!catalogue_end_file(catalogue, error))
        return FALSE;
    if (!*line->value ||
        line->value[strspn(line->value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.+")])
        return rule_line_fail(line, error, "%s needs a name of one word", line->keyword);
    Description *block = catalogue->block = description_new(line);
    g_ptr_array_add(catalogue->blocks, block);
    catalogue->opening = *line;
    catalogue->within = g_str_equal(line->keyword, "format") ? IN_FORMAT : IN_STACK;
    g_hash_table_remove_all(catalogue->groups);
    if (catalogue->within == IN_FORMAT)
        g_ptr_array_add(catalogue->formats, block);
    else
        g_hash_table_insert(catalogue->stacks, block->name, &block->stack);
    return TRUE;
}

static gboolean read_triggers(Catalogue *catalogue, const RuleLine *line, GError **error)
{
    g_auto(GStrv) literals = NULL;
    if (*line->value != '"' || !g_shell_parse_argv(line->value, NULL, &literals, NULL))
        return rule_line_fail(line, error, "trigger needs texts in double quotes");
    for (char **literal = literals; *literal; literal++) {
        if (strlen(*literal) < SHORTEST_TRIGGER)
            return rule_line_fail(line, error, "a trigger has at least %d bytes", SHORTEST_TRIGGER);
        g_ptr_array_add(catalogue->block->triggers, g_strdup(*literal));
    }
    return TRUE;
}

static gboolean read_pattern(Catalogue *catalogue, const RuleLine *line, GError **error)
{
    static const char *const names[] = {"header", "end", "frame", "place", NULL};
    const Description *block = catalogue->block;
    GPtrArray *lists[] = {block->headers, block->ends, block->stack.frames, block->stack.places};
    Pattern *pattern = compile(catalogue, line, line->value, error);
    if (pattern)
        g_ptr_array_add(lists[MAX(rule_word_place(line->keyword, names), 0)], pattern);
    return pattern != NULL;
}

static gboolean read_template(Catalogue *catalogue, const RuleLine *line, GError **error)
{
    int field = MAX(rule_word_place(line->keyword, template_names), 0);
    if (!*line->value && field != TEMPLATE_KIND)
        return rule_line_fail(line, error, "%s needs a text", line->keyword);
    g_ptr_array_add(catalogue->block->templates[field], g_strdup(line->value));
    return TRUE;
}

static gboolean read_function(Catalogue *catalogue, const RuleLine *line, GError **error)
{
    g_free(catalogue->block->stack.function);
    catalogue->block->stack.function = g_strdup(line->value);
    return *line->value || rule_line_fail(line, error, "function needs a text");
}

/* Reads the number that `text` starts with. */
static gboolean read_reach(const RuleLine *line, const char *text, int least, int *reach,
                           GError **error)
{
    g_autofree char *word = g_strndup(text, strcspn(text, " \t"));
    gint64 number = 0;
    if (!g_ascii_string_to_signed(word, 10, least, MAX_REACH, &number, NULL))
        return rule_line_fail(line, error, "%s needs a number of lines, from %d to %d",
                              line->keyword, least, MAX_REACH);
    *reach = (int)number;
    return TRUE;
}

static gboolean read_step(Catalogue *catalogue, const RuleLine *line, GError **error)
{
    Step step = {.needed = g_str_equal(line->keyword, "need")};
    const char *text = step.needed ? rule_next_word(line->value) : line->value;
    g_autofree char *verb =
        step.needed ? g_strndup(line->value, strcspn(line->value, " \t")) : g_strdup(line->keyword);
    int kind = rule_word_place(verb, step_names);
    if (kind < 0 || (step.needed && kind >= STEP_UNLESS && kind != STEP_FRAMES))
        return rule_line_fail(line, error, "need stands before find, goto or frames");
    step.kind = (StepKind)kind;
    if (!read_reach(line, text,
                    step.kind == STEP_CAUSE  ? 1
                    : step.kind >= STEP_TAKE ? 0
                                             : -MAX_REACH,
                    &step.reach, error))
        return FALSE;
    text = rule_next_word(text);
    if (step.kind == STEP_FRAMES) {
        step.stack =
            *text ? g_hash_table_lookup(catalogue->stacks, text) : &catalogue->block->stack;
        if (!step.stack && !(step.stack = coded_stack(text)))
            return rule_line_fail(line, error, "no stack named \"%s\" is defined above", text);
    } else if (!(step.pattern = compile(catalogue, line, text, error))) {
        return FALSE;
    }
    g_array_append_val(catalogue->block->steps, step);
    return TRUE;
}

static gboolean read_rank(Catalogue *catalogue, const RuleLine *line, GError **error)
{
    int rank = choose(line, rank_names, error);
    catalogue->block->rank = (Rank)MAX(rank, 0);
    return rank >= 0;
}

static gboolean read_class(Catalogue *catalogue, const RuleLine *line, GError **error)
{
    return (catalogue->block->class = choose(line, failure_class_names, error)) >= 0;
}

static gboolean read_order(Catalogue *catalogue, const RuleLine *line, GError **error)
{
    int order = choose(line, (const char *[]){"innermost-first", "innermost-last", NULL}, error);
    catalogue->block->stack.innermost_last = order == 1;
    return order >= 0;
}

static gboolean read_names(Catalogue *catalogue, const RuleLine *line, GError **error)
{
    int style = choose(line, (const char *[]){"plain", "native", "java", "dotnet", NULL}, error);
    catalogue->block->stack.names = (NameStyle)MAX(style, 0);
    return style >= 0;
}

static gboolean read_gap(Catalogue *catalogue, const RuleLine *line, GError **error)
{
    return read_reach(line, line->value, 0, &catalogue->block->stack.gap, error);
}

static gboolean read_flag(Catalogue *catalogue, const RuleLine *line, GError **error)
{
    Description *block = catalogue->block;
    *(g_str_equal(line->keyword, "leads")   ? &block->leads
      : g_str_equal(line->keyword, "stock") ? &block->stock
                                            : &block->generic) = TRUE;
    return !*line->value || rule_line_fail(line, error, "%s stands alone", line->keyword);
}

static const struct Keyword {
    const char *word;
    int within;
    gboolean (*read)(Catalogue *catalogue, const RuleLine *line, GError **error);
} keywords[] = {
    {"format", ANYWHERE, read_opening},
    {"stack", ANYWHERE, read_opening},
    {"trigger", IN_FORMAT, read_triggers},
    {"header", IN_FORMAT, read_pattern},
    {"end", IN_FORMAT, read_pattern},
    {"rank", IN_FORMAT, read_rank},
    {"class", IN_FORMAT, read_class},
    {"generic", IN_FORMAT, read_flag},
    {"stock", IN_FORMAT, read_flag},
    {"leads", IN_FORMAT, read_flag},
    {"kind", IN_FORMAT, read_template},
    {"message", IN_FORMAT, read_template},
    {"test", IN_FORMAT, read_template},
    {"need", IN_FORMAT, read_step},
    {"find", IN_FORMAT, read_step},
    {"goto", IN_FORMAT, read_step},
    {"unless", IN_FORMAT, read_step},
    {"cause", IN_FORMAT, read_step},
    {"take", IN_FORMAT, read_step},
    {"frames", IN_FORMAT, read_step},
    {"frame", IN_FORMAT | IN_STACK, read_pattern},
    {"place", IN_FORMAT | IN_STACK, read_pattern},
    {"function", IN_FORMAT | IN_STACK, read_function},
    {"order", IN_FORMAT | IN_STACK, read_order},
    {"names", IN_FORMAT | IN_STACK, read_names},
    {"gap", IN_FORMAT | IN_STACK, read_gap},
};

static const struct Keyword *keyword_of(const RuleLine *line)
{
    for (gsize i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (g_str_equal(keywords[i].word, line->keyword))
            return &keywords[i];
    return NULL;
}

gboolean catalogue_knows(const RuleLine *line)
{
    /* With a pattern, "generic" is a rule. */
    return keyword_of(line) && !(g_str_equal(line->keyword, "generic") && *line->value);
}

gboolean catalogue_read(Catalogue *catalogue, const RuleLine *line, GError **error)
{
    const struct Keyword *keyword = keyword_of(line);
    if (!(keyword->within & catalogue->within))
        return rule_line_fail(line, error, "%s belongs under a line \"format NAME\"",
                              line->keyword);
    return keyword->read(catalogue, line, error);
}
